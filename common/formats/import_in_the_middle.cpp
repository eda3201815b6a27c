#include "common/artifact/limits.hpp"
#include "common/formats/archives.hpp"

namespace benchpair::formats {
namespace {

Scenario read_benchmark(const json::Node& benchmark) {
  Scenario scenario{.name = benchmark["name"].text(), .measure = "report"};
  scenario.metrics = {
      {.name = "wallMs", .quantity = "wallMs", .unit = "ms"},
      {.name = "cpuMs", .quantity = "cpuMs", .unit = "ms", .clock = MetricClock::kCpu}};
  const auto trials = benchmark["trials"].items();
  if (trials.empty()) benchmark["trials"].fail("expected at least one trial");
  const TrialsRules rules{.trials = static_cast<int>(trials.size()),
                          .runs = static_cast<int>(trials.front().size())};
  scenario.decision = {.rules = rules, .gates = {{"wallMs"}}};
  for (int trial = 0; trial < rules.trials; ++trial) {
    // The order is not stored: the base went first when trial + pair was even.
    Side first = trial % 2 == 0 ? Side::kBase : Side::kHead;
    for (const auto& stored : trials[static_cast<std::size_t>(trial)].items()) {
      Pair pair{.first = std::exchange(first, other(first)), .trial = trial};
      for (const Side side : kSides) {
        Sample& sample = pair.samples[side].emplace();
        for (const auto& metric : scenario.metrics) {
          sample.values.push_back({read_reading(stored[name_of(side)][metric.name])});
        }
      }
      scenario.pairs.push_back(std::move(pair));
    }
  }
  return scenario;
}

}  // namespace

Artifact read_import_in_the_middle(const json::Node& root) {
  if (root["formatVersion"].whole() != 2)
    root["formatVersion"].fail("only version 2 of this format is known");
  Artifact artifact;
  Provenance& provenance = artifact.provenance;
  provenance.base_sha = root["baseSha"].text_or_empty();
  provenance.head_sha = root["headSha"].text_or_empty();
  provenance.merge_sha = root["mergeSha"].text_or_empty();
  provenance.base.interpreter = provenance.head.interpreter = root["nodeVersion"].text_or_empty();
  for (const auto& benchmark : root["benchmarks"].items())
    artifact.scenarios.push_back(read_benchmark(benchmark));
  return artifact;
}

}  // namespace benchpair::formats
