#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "common/artifact/limits.hpp"
#include "common/artifact/migrate.hpp"
#include "common/artifact/serialize.hpp"
#include "schemas/schemas.hpp"

namespace benchpair {
namespace {

using json::Node;

// The schema has checked types and ranges. An absent member leaves the model's default.

void assign(const Node& node, std::string& target) {
  target = node.text();
}
void assign(const Node& node, double& target) {
  target = node.number();
}
void assign(const Node& node, bool& target) {
  target = node.boolean();
}
void assign(const Node& node, int& target) {
  target = static_cast<int>(node.whole());
}
void assign(const Node& node, std::uint64_t& target) {
  target = node.whole();
}
template <typename Enum>
requires std::is_enum_v<Enum>
void assign(const Node& node, Enum& target) {
  // The schema compares enumerations by hash, which a crafted string can match.
  const auto value = from_name<Enum>(node.text());
  if (!value) node.fail("not one of the allowed names");
  target = *value;
}
void assign(const Node& node, Gate& gate);
void assign(const Node& node, HeapRun& run);
void assign(const Node& node, HeapCount& count);
void assign(const Node& node, HeapSeries& series);
void assign(const Node& node, BenchmarkRule& rule);
void assign(const Node& node, Calibration& calibration);
void assign(const Node& node, Benchmarks& benchmarks);
void assign(const Node& node, Decision& decision);
void assign(const Node& node, Metric& metric);
void assign(const Node& node, Span& span);
void assign(const Node& node, Sample& sample);
void assign(const Node& node, Pair& pair);
void assign(const Node& node, CorpusCheck& corpus);
void assign(const Node& node, Layouts& layouts);
void assign(const Node& node, Function& function);
void assign(const Node& node, StackCounts& run);
void assign(const Node& node, Profile& profile);
void assign(const Node& node, Sharing& sharing);
void assign(const Node& node, Change& change);
void assign(const Node& node, Reach& reach);
void assign(const Node& node, Slice& slice);
void assign(const Node& node, Scenario& scenario);
void assign(const Node& node, Shard& shard);
void assign(const Node& node, Provenance& provenance);

template <typename T>
void assign(const Node& node, std::optional<T>& target) {
  assign(node, target.emplace());
}
template <typename T>
void assign(const Node& node, std::vector<T>& target) {
  // A lone reading is written without brackets.
  const bool is_list = node.is_array();
  target.resize(is_list ? node.size() : 1);
  for (std::size_t i = 0; i < target.size(); ++i) assign(is_list ? node.at(i) : node, target[i]);
}
template <typename T>
void assign(const Node& node, std::deque<T>& target) {
  for (const auto& item : node.items()) assign(item, target.emplace_back());
}
template <typename T>
void assign(const Node& node, std::map<std::string, T>& target) {
  for (const auto& [key, value] : node.members()) assign(value, target[key]);
}

/// Reads the members of one object.
struct Fields {
  Node object;

  template <typename T>
  void operator()(std::string_view name, T& target) const {
    if (const Node member = object[name]; !member.is_null()) assign(member, target);
  }
  template <typename T>
  void sides(PerSide<T>& target) const {
    for (const Side side : kSides) (*this)(name_of(side), target[side]);
  }
};

void assign(const Node& node, Gate& gate) {
  const Fields read{node};
  read("metric", gate.metric);
  read("threshold", gate.threshold);
  read("better", gate.better);
  read("exact", gate.exact);
  read("max", gate.max);
  read("min", gate.min);
  read("unit", gate.unit);
}

void assign(const Node& node, BenchmarkRule& rule) {
  const Fields read{node};
  read("pattern", rule.pattern);
  read("treatment", rule.treatment);
  read("threshold", rule.threshold);
}

void assign(const Node& node, Sharing& sharing) {
  const Fields read{node};
  read("kind", sharing.kind);
  read("subject", sharing.subject);
}

void assign(const Node& node, Calibration& calibration) {
  const Fields read{node};
  read("warmUpMs", calibration.warm_up_ms);
  read("context", calibration.context);
  read("mostlyUntimed", calibration.is_mostly_untimed);
  Fields{node["harness"]}.sides(calibration.harness);
  Fields{node["ours"]}.sides(calibration.ours);
}

void assign(const Node& node, Benchmarks& benchmarks) {
  for (const auto& item : node.items()) {
    const std::size_t known = benchmarks.size();
    Benchmark& benchmark = benchmarks.named(item["name"].text());
    if (benchmarks.size() == known) item["name"].fail("the benchmark appears twice");
    const Fields read{item};
    read("presence", benchmark.presence);
    read("quantities", benchmark.quantities);
    read("untouched", benchmark.is_untouched);
    read("calibration", benchmark.calibration);
  }
}

void assign(const Node& node, Decision& decision) {
  const Fields read{node};
  Protocol protocol{};
  read("protocol", protocol);
  decision.rules = default_rules(protocol);
  read("pairing", decision.pairing);
  read("gates", decision.gates);
  read("benchmarks", decision.benchmarks);
  if (node["layouts"].is_string()) {
    decision.layouts = kAutoLayouts;
  } else {
    read("layouts", decision.layouts);
  }
  read("reach", decision.trusts_reach);
  decision.drop_precisions();
  for_each_setting(decision, read);
}

void assign(const Node& node, Metric& metric) {
  const Fields read{node};
  read("name", metric.name);
  read("quantity", metric.quantity);
  read("unit", metric.unit);
  read("better", metric.better);
  read("group", metric.group);
  read("size", metric.size);
  read("repetitions", metric.repetitions);
  read("part", metric.part);
  read("benchmark", metric.benchmark);
  read("clock", metric.clock);
  read("direction", metric.direction);
  read("standsForTime", metric.stands_for_time);
  read("cpus", metric.cpus);
}

void assign(const Node& node, Span& span) {
  const Fields read{node};
  read("timedMs", span.timed_ms);
  read("ownMs", span.own_ms);
  read("waitedMs", span.waited_ms);
}

void assign(const Node& node, Sample& sample) {
  const Fields read{node};
  read("values", sample.values);
  read("checksum", sample.checksum);
  read("controlBeforeMs", sample.control_before);
  read("controlAfterMs", sample.control_after);
  read("factors", sample.factors);
  for (std::size_t i = 0; i < sample.factors.size(); ++i) {
    if (i >= sample.values.size() || sample.factors[i].size() > sample.values[i].size())
      node["factors"].at(i).fail("more factors than readings");
  }
  read("escaped", sample.escaped);
  read("spans", sample.spans);
  read("firstMetric", sample.first_metric);
  read("threads", sample.threads);
  read("cpusUsed", sample.cpus_used);
}

void assign(const Node& node, Pair& pair) {
  const Fields read{node};
  read("phase", pair.phase);
  read("first", pair.first);
  read("lockstep", pair.lockstep);
  read("trial", pair.trial);
  read("seconds", pair.seconds);
  read("rejected", pair.rejected);
  read("part", pair.part);
  read("layout", pair.layout);
  read.sides(pair.samples);
  Fields{node["across"]}.sides(pair.across);
}

void assign(const Node& node, Layouts& layouts) {
  const Fields read{node};
  read("shifts", layouts.shifts);
  read("moved", layouts.moved);
}

void assign(const Node& node, Function& function) {
  const Fields read{node};
  read("name", function.name);
  read("kind", function.kind);
}

void assign(const Node& node, StackCounts& run) {
  const Fields read{node};
  read("stacks", run.stacks);
  read("counts", run.counts);
  if (run.stacks.size() != run.counts.size()) node["counts"].fail("not one for each stack");
}

void require_indexes(const Node& list, const std::vector<std::size_t>& indexes, std::size_t size) {
  for (std::size_t i = 0; i < indexes.size(); ++i) {
    if (indexes[i] >= size) list.at(i).fail("the profile has no such entry");
  }
}

void assign(const Node& node, Profile& profile) {
  const Fields read{node};
  read("metric", profile.metric);
  read("sampleMs", profile.sample_ms);
  read("calls", profile.calls);
  read("figure", profile.figure);
  read("functions", profile.functions);
  read("stacks", profile.stacks);
  read("base", profile.base);
  read("head", profile.head);
  if (profile.base.size() != profile.head.size())
    node["head"].fail("not as many runs as the base has");
  for (std::size_t i = 0; i < profile.stacks.size(); ++i)
    require_indexes(node["stacks"].at(i), profile.stacks[i], profile.functions.size());
  for (std::size_t i = 0; i < profile.base.size(); ++i) {
    require_indexes(node["base"].at(i)["stacks"], profile.base[i].stacks, profile.stacks.size());
    require_indexes(node["head"].at(i)["stacks"], profile.head[i].stacks, profile.stacks.size());
  }
}

void assign(const Node& node, HeapRun& run) {
  Fields{node}("calls", run.calls);
  for (const HeapFigure figure : kHeapFigures) Fields{node}(name_of(figure), run[figure]);
}

void assign(const Node& node, HeapCount& count) {
  const Fields read{node};
  read("run", count.run);
  read("shorter", count.shorter);
  read("floored", count.is_floored);
}

void assign(const Node& node, HeapSeries& series) {
  Fields{node}("metric", series.metric);
  Fields{node}.sides(series.counts);
  if (series.counts.base.size() != series.counts.head.size())
    node["head"].fail("not as many counts as the base has");
}

void assign(const Node& node, Change& change) {
  Fields{node}("name", change.name);
  Fields{node}("function", change.is_function);
}

void assign(const Node& node, Reach& reach) {
  Fields{node}("changes", reach.changes);
  for (const auto& part : node["parts"].items()) {
    auto& touched = reach.touched.emplace_back();
    if (part.has("touched")) assign(part["touched"], touched.emplace());
    if (touched && !touched->empty() && std::ranges::max(*touched) >= reach.changes.size())
      part["touched"].fail("there is no such change");
  }
}

void assign(const Node& node, Slice& slice) {
  Fields{node}("index", slice.index);
  Fields{node}("count", slice.count);
  if (slice.index > slice.count) node["index"].fail("larger than the number of slices");
}

void assign(const Node& node, CorpusCheck& corpus) {
  const Fields read{node};
  read("inputs", corpus.inputs);
  read("leftOut", corpus.left_out);
  Fields{node["checksums"]}.sides(corpus.checksums);
}

void check_indexes(const Node& node, const Scenario& scenario) {
  for (std::size_t i = 0; i < scenario.profiles.size(); ++i) {
    if (scenario.profiles[i].metric >= scenario.metrics.size())
      node["profiles"].at(i)["metric"].fail("the scenario has no such metric");
  }
  std::set<std::size_t> counted;
  for (const auto& series : scenario.heap) {
    if (const std::size_t place = counted.size();
        series.metric >= scenario.metrics.size() || !counted.insert(series.metric).second)
      node["heap"].at(place)["metric"].fail("the scenario has no such metric, or counts it twice");
  }
  const auto require_part = [&](const char* list, std::size_t index, std::size_t part) {
    if (part > 0 && part >= scenario.parts.size())
      node[list].at(index)["part"].fail("the scenario has no such part");
  };
  for (std::size_t i = 0; i < scenario.metrics.size(); ++i) {
    require_part("metrics", i, scenario.metrics[i].part);
    if (scenario.metrics[i].benchmark >= scenario.benchmarks.size())
      node["metrics"].at(i)["benchmark"].fail("the scenario has no such benchmark");
  }
  for (std::size_t i = 0; i < scenario.pairs.size(); ++i) {
    require_part("pairs", i, scenario.pairs[i].part);
    if (scenario.pairs[i].layout > scenario.layouts.shifts.size())
      node["pairs"].at(i)["layout"].fail("the scenario has no such layout");
    for (const Side side : kSides) {
      const auto& sample = scenario.pairs[i].samples[side];
      if (sample && sample->first_metric + sample->values.size() > scenario.metrics.size()) {
        node["pairs"].at(i)[name_of(side)]["values"].fail(
            "more values than the scenario has metrics");
      }
    }
  }
}

void assign(const Node& node, Scenario& scenario) {
  const Fields read{node};
  read("name", scenario.name);
  Fields{node["commands"]}.sides(scenario.commands);
  read("measure", scenario.measure);
  read("seed", scenario.seed);
  read("cpus", scenario.cpus);
  read("decision", scenario.decision);
  read("reportOnly", scenario.report_only);
  read("added", scenario.added);
  read("failure", scenario.failure);
  read("notes", scenario.notes);
  read("method", scenario.method);
  read("corpus", scenario.corpus);
  read("metrics", scenario.metrics);
  read("pairs", scenario.pairs);
  read("setupSeconds", scenario.setup_seconds);
  read("cpuTickMs", scenario.cpu_tick_ms);
  read("layouts", scenario.layouts);
  read("profiles", scenario.profiles);
  read("heap", scenario.heap);
  if (node.has("parts")) {
    read("parts", scenario.parts);
    read("benchmarks", scenario.benchmarks);
    read("benchmarkText", scenario.text);
    read("editedFiles", scenario.edited_files);
    read("settings", scenario.settings);
    read("shared", scenario.shared);
    read("reach", scenario.reach);
    read("slice", scenario.slice);
  } else {
    migrate_to_format_4(node, scenario);
  }
  check_indexes(node, scenario);
}

void assign(const Node& node, Shard& shard) {
  const Fields read{node};
  read("index", shard.index);
  read("count", shard.count);
  read("plan", shard.plan);
  if (shard.index > shard.count) node["index"].fail("larger than the number of shards");
}

void assign(const Node& node, Provenance& provenance) {
  for_each_run_field(provenance, Fields{node});
  Fields{node}("arguments", provenance.arguments);
  Fields{node}("hidden", provenance.hidden);
  for_each_side_field(provenance.base, Fields{node["base"]});
  for_each_side_field(provenance.head, Fields{node["head"]});
  for_each_machine_field(provenance.machine, Fields{node["machine"]});
}

}  // namespace

Artifact read_artifact(const json::Document& document) {
  const Node root = document.root();
  const Node version = root["schemaVersion"];
  if (version.whole() > kSchemaVersion) {
    version.fail(
        fmt::format("version {} is newer than this benchpair, which reads version {}; upgrade it",
                    version.whole(), kSchemaVersion));
  }
  document.validate(schemas::artifact());

  Artifact artifact;
  const Fields read{root};
  read("seed", artifact.seed);
  read("complete", artifact.complete);
  read("failure", artifact.failure);
  read("warnings", artifact.warnings);
  read("noise", artifact.noise);
  read("method", artifact.method);
  read("shard", artifact.shard);
  read("provenance", artifact.provenance);
  read("scenarios", artifact.scenarios);
  return artifact;
}

Artifact read_artifact(std::string_view text, const std::string& source) {
  Artifact artifact = read_artifact(json::Document(text, source));
  check_limits(artifact, source);
  return artifact;
}

}  // namespace benchpair
