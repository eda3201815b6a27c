#include "common/formats/open.hpp"

#include <algorithm>

#include "common/artifact/gates.hpp"
#include "common/artifact/limits.hpp"
#include "common/artifact/serialize.hpp"
#include "common/files/gzip.hpp"
#include "common/formats/archives.hpp"
#include "common/formats/catalog.hpp"
#include "common/formats/results.hpp"
#include "common/support/error.hpp"
#include "common/support/inert.hpp"

namespace benchpair::formats {
namespace {

Scenario unpaired(std::string name) {
  return {.name = std::move(name),
          .decision = {.rules = UnpairedRules{}, .gates = {{"time"}}},
          .pairs = {{.samples = {Sample{}, Sample{}}}}};
}

void add_metric(Scenario& scenario, Metric metric, const Observed& base, const Observed& head) {
  if (base.relative_error && head.relative_error)
    metric.relative_errors = {*base.relative_error, *head.relative_error};
  metric.benchmark = scenario.benchmarks.index_of(valid_utf8(head.benchmark));
  metric.clock = likely_clock(metric);
  scenario.metrics.push_back(std::move(metric));
  auto& samples = scenario.pairs.front().samples;
  if (samples.base) samples.base->values.push_back(base.observations());
  if (samples.head) samples.head->values.push_back(head.observations());
}

Artifact of_two_commands(const json::Node& root) {
  const Results results = read_hyperfine(root);
  std::vector<const Observed*> times;
  for (const auto& observed : results.series()) {
    if (observed.metric.quantity == "time") times.push_back(&observed);
  }
  if (times.size() != 2)
    root["results"].fail(
        fmt::format("a lone hyperfine file needs two commands, and this has {}; compare two files "
                    "with --base and --head",
                    times.size()));
  Scenario scenario = unpaired("hyperfine");
  scenario.failure = results.failure();
  Metric metric = times[0]->metric;
  metric.name += " → " + times[1]->benchmark;
  add_metric(scenario, metric, *times[0], *times[1]);
  return {.scenarios = {std::move(scenario)}};
}

Artifact read_any(const json::Document& document) {
  const json::Node root = document.root();
  if (root.has("schemaVersion")) return read_artifact(document);
  if (root.has("formatVersion")) return read_import_in_the_middle(root);
  if (root.has("schema")) return read_postcss_calc(root);
  if (root.has("results")) return of_two_commands(root);
  root.fail(
      "not an artifact: the member 'schemaVersion' is missing; results that another tool saved go "
      "in --base and --head");
}

bool has_any_of(const Results& base, const Results& head) {
  return std::ranges::any_of(head.series(), [&](const Observed& observed) {
    return base.find(observed.metric.name) != nullptr;
  });
}

Results read_json_results(const json::Node& root, const fs::path& path) {
  if (root.has("iters") || (root.is_array() && root.size() == 2 && root.at(0).is_array()))
    return read_criterion_folder(path);
  if (root.has("result_columns")) return read_asv(root);
  if (root.has("instrument")) return read_pytest_codspeed(root);
  if (root.has("layout")) return read_mitata(root);
  if (is_named_values(root)) return read_named_values({&root, 1});
  if (root.is_array()) return read_jmh(root);
  if (root.has("files") || root.has("testResults")) return read_vitest(root);
  if (root.has("results")) return read_hyperfine(root);
  if (!root.has("benchmarks"))
    root.fail(
        "not the results of hyperfine, Go, Google Benchmark, pytest-benchmark, pytest-codspeed, "
        "asv, Criterion, JMH, pyperf, mitata or vitest, nor a list of name, unit and value, nor "
        "Bencher Metric Format");
  if (root["benchmarks"].size() == 0) root["benchmarks"].fail("the list is empty");
  const json::Node first = root["benchmarks"].at(0);
  if (first.has("runs")) return read_pyperf(root);
  return first.has("stats") ? read_pytest_benchmark(root) : read_google_benchmark(root);
}

}  // namespace

Artifact open_artifact(const fs::path& path) {
  const std::string bytes = read_file(path);
  refuse_utf16(bytes, path);
  const json::Document document(bytes, path.string());
  Artifact artifact = read_any(document);
  check_limits(artifact, path.string());
  return artifact;
}

Results open_results(const fs::path& path) {
  if (fs::is_directory(path)) return read_criterion_folder(path);
  const std::string bytes = read_maybe_gzipped(path);
  refuse_utf16(bytes, path);
  const std::string_view text = trim(without_bom(bytes));
  if (is_go_json(text)) return read_go(bytes, path);
  if (text.starts_with(R"({"reason":)") || contains(text, "\n{\"reason\":"))
    return read_criterion_messages(text, path);
  if (contains(text, " ... bench: ")) return read_libtest(text);
  if (contains(text, " ops/sec ±")) return read_benchmark_js(text);
  if (contains(text, "│ slowest ")) return read_divan(text);
  // A log line such as "[INFO] ..." may come before Go's results.
  const bool is_json =
      (text.starts_with('{') || text.starts_with('[')) && !contains(text, "\nBenchmark");
  if (is_json)
    return read_json_results(
        json::Document(bytes, path, json::Document::NonFinite::kReadAsNull).root(), path);
  return read_go(bytes, path);
}

Artifact open_saved(const fs::path& base_path, const fs::path& head_path) {
  const PerSide<fs::path> paths{base_path, head_path};
  PerSide<Results> results{open_results(base_path), open_results(head_path)};
  const auto& [base, head] = results;
  Scenario scenario = unpaired(base.format());
  if (const PerSide<std::string> suffixes{go_suffix(base), go_suffix(head)};
      base.format() == "Go" && head.format() == "Go" && suffixes.base != suffixes.head &&
      !has_any_of(base, head)) {
    for (const Side side : kSides)
      results[side] = read_go(read_maybe_gzipped(paths[side]), paths[side], suffixes[side]);
    scenario.notes.emplace_back(
        "the files are from different numbers of CPUs (GOMAXPROCS), so the names were matched "
        "without that suffix");
  }
  std::ranges::set_union(base.caveats(), head.caveats(), std::back_inserter(scenario.notes));
  for (const Side side : kSides) {
    if (!results[side].failure().empty()) {
      scenario.failure = fmt::format("on the {}, {}", name_of(side), results[side].failure());
    } else if (results[side].series().empty()) {
      throw InputError("{}: no benchmark result in any known format", paths[side].string());
    }
  }
  if (base.format() != head.format())
    throw InputError("the formats differ: {} is from {}, and {} from {}", base_path.string(),
                     base.format(), head_path.string(), head.format());

  bool from_one_process = false;
  for (const auto& ours : head.series()) {
    const Observed* theirs = base.find(ours.metric.name);
    if (theirs == nullptr) continue;
    if (theirs->metric.unit != ours.metric.unit) {
      list_incomparable(theirs->metric, scenario);
      continue;
    }
    add_metric(scenario, ours.metric, *theirs, ours);
    for (const Observed* observed : {&ours, theirs})
      from_one_process |= observed->processes.size() == 1 && observed->processes.front().size() > 1;
  }
  if (!has_any_of(base, head) && scenario.failure.empty())
    throw InputError("{} and {} have no benchmark in common", base_path.string(),
                     head_path.string());
  // A file of memory or size figures alone is gated on those.
  if (base.format() == "JSON") scenario.decision.gates = {{kTimesAndSizes}};
  const auto is_gated = [&](const Metric& metric) { return gate_for(scenario, metric) != nullptr; };
  if (!scenario.metrics.empty() && std::ranges::none_of(scenario.metrics, is_gated))
    scenario.decision.gates = {{scenario.metrics.front().quantity}};
  if (from_one_process) scenario.notes.emplace_back(kOneProcess);
  list_unmatched({catalog_of(base), catalog_of(head)}, scenario);
  Artifact artifact{.scenarios = {std::move(scenario)}};
  check_limits(artifact, head_path.string());
  return artifact;
}

}  // namespace benchpair::formats
