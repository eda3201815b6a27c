#include <cmath>

#include "common/artifact/limits.hpp"
#include "common/formats/archives.hpp"

namespace benchpair::formats {
namespace {

using json::Node;

double bounded(const Node& node, double least, double most) {
  const double value = node.number();
  if (value < least || value > most)
    node.fail(fmt::format("expected a number from {} to {}, found {}", least, most, value));
  return value;
}

Decision read_config(const Node& config, Protocol protocol) {
  const auto count = [&](const char* key, double least, double most) {
    return static_cast<int>(bounded(config[key], least, most));
  };
  const auto factor = [&](const char* key) { return bounded(config[key], 1, 1000); };
  Decision decision{.threshold = factor("runtimeNonRegressionMargin") - 1,
                    .precision = factor("precisionMargin") - 1,
                    .confidence = bounded(config["confidence"], 0.5, 0.9999),
                    .resamples = count("bootstrapResamples", 1000, 100'000)};
  decision.scaling = {std::log2(1 + decision.threshold), std::log2(factor("precisionMargin")),
                      factor("growthThreshold"), decision.precision};
  const BlocksRules blocks{count("requestedBlocks", 1, 1e6), count("minimumBlocks", 4, 1e6),
                           count("maxAttempts", 1, 1e6),
                           std::expm1(bounded(config["orderInteractionThreshold"], 0, 10)),
                           bounded(config["driftThreshold"], 0, 1000)};
  const CorpusRules corpus{blocks.blocks, blocks.minimum_blocks, blocks.order_threshold,
                           factor("equivalenceMargin")};
  decision.rules = protocol == Protocol::kCorpus ? Rules(corpus) : Rules(blocks);
  return decision;
}

Side side_named(const Node& node, std::string_view base, std::string_view head) {
  if (node.text() != base && node.text() != head)
    node.fail(fmt::format("expected {} or {}", base, head));
  return node.text() == base ? Side::kBase : Side::kHead;
}

Sample read_revision(const Node& revision, const std::map<std::string, std::size_t>& columns) {
  Sample sample{.control_before = {read_reading(revision["controlBefore"]["medianMs"])},
                .control_after = {read_reading(revision["controlAfter"]["medianMs"])}};
  if (revision["workloads"].size() != columns.size())
    revision["workloads"].fail("expected one entry for each of the file's workloads");
  sample.values.resize(columns.size());
  Strings digests(columns.size());
  for (const auto& workload : revision["workloads"].items()) {
    const auto column = columns.find(workload["key"].text());
    if (column == columns.end()) workload["key"].fail("not one of the file's workloads");
    sample.values[column->second] = read_readings(workload["measured"]);
    digests[column->second] = workload["structural"].text();
  }
  sample.checksum = join(digests, " ");
  return sample;
}

Scenario read_parser(const Node& root) {
  Scenario scenario{.name = root["benchmark"].text(),
                    .measure = "worker",
                    .decision = read_config(root["config"], Protocol::kBlocks)};
  scenario.decision.gates = {{"time"}};
  std::map<std::string, std::size_t> columns;
  for (const auto& workload : root["workloads"].items()) {
    columns.emplace(workload["key"].text(), scenario.metrics.size());
    scenario.metrics.push_back({.name = workload["key"].text(),
                                .quantity = "time",
                                .unit = "ms",
                                .group = workload["shape"].text() + ":" + workload["mode"].text(),
                                .size = bounded(workload["size"], 1, 1e15)});
  }
  for (const auto& attempt : root["attempts"].items()) {
    Pair& pair = scenario.pairs.emplace_back();
    pair.first = side_named(attempt["processOrder"], "baseline-first", "candidate-first");
    for (const auto& revision : attempt["revisions"].items()) {
      pair.samples[side_named(revision["revision"], "baseline", "candidate")] =
          read_revision(revision, columns);
    }
  }
  return scenario;
}

Scenario read_corpus(const Node& root) {
  Scenario scenario{.name = "corpus",
                    .measure = "worker",
                    .decision = read_config(root["config"], Protocol::kCorpus)};
  CorpusCheck& check =
      scenario.corpus.emplace(CorpusCheck{.inputs = root["correctness"]["uniqueRecords"].whole()});
  for (const auto& [reason, count] : root["correctness"]["excludedCounts"].members()) {
    if (count.whole() > 0) check.left_out[reason] = count.whole();
  }
  std::map<std::string, std::size_t> columns{{"exact", 0}};
  scenario.metrics = {{.name = "exact", .quantity = "time", .unit = "ms"}};
  int trial = 0;
  for (const auto& replicate : root["replicates"].items()) {
    for (const auto& batch : replicate["batches"].items()) {
      Pair& pair = scenario.pairs.emplace_back(Pair{
          .first = side_named(batch["order"], "reference-first", "ours-first"), .trial = trial});
      PerSide<Sample> samples;
      for (const auto& measurement : batch["measurements"].items()) {
        constexpr std::size_t kMostGroups = 100;
        const auto [column, is_new] = columns.emplace(measurement["group"].text(), columns.size());
        if (is_new)
          scenario.metrics.push_back({.name = column->first, .quantity = "time", .unit = "ms"});
        if (columns.size() > kMostGroups)
          measurement["group"].fail(fmt::format("at most {} groups are allowed", kMostGroups));
        for (const Side side : kSides) {
          samples[side].values.resize(columns.size());
          samples[side].values[column->second] = {
              read_reading(measurement[side == Side::kBase ? "reference" : "ours"]["ms"])};
        }
      }
      pair.samples = {std::move(samples.base), std::move(samples.head)};
    }
    ++trial;
  }
  return scenario;
}

}  // namespace

Artifact read_postcss_calc(const Node& root) {
  if (root["schema"].whole() != 2) root["schema"].fail("only version 2 of this format is known");
  return {
      .seed = root["seed"].whole(),
      .scenarios = {root["benchmark"].text() == "corpus" ? read_corpus(root) : read_parser(root)}};
}

}  // namespace benchpair::formats
