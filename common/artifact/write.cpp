#include "common/artifact/serialize.hpp"
#include "common/json/writer.hpp"

namespace benchpair {
namespace {

using json::Writer;

void write_provenance(Writer& out, const Provenance& provenance) {
  const auto field = [&](const char* name, const auto& value) {
    if constexpr (std::is_same_v<decltype(value), const std::string&>) {
      out.field_or_null(name, value);
    } else {
      out.field(name, value);
    }
  };
  for_each_run_field(provenance, field);
  out.field_if_any("arguments", provenance.arguments);
  out.field_if_any("hidden", provenance.hidden);
  out.key("base").object([&] { for_each_side_field(provenance.base, field); });
  out.key("head").object([&] { for_each_side_field(provenance.head, field); });
  out.key("machine").object([&] { for_each_machine_field(provenance.machine, field); });
}

void write_decision(Writer& out, const Decision& decision) {
  out.field("protocol", name_of(decision.protocol()));
  out.field("pairing", name_of(decision.pairing));
  out.key("gates").objects(decision.gates, [&](const Gate& gate) {
    out.field("metric", gate.metric);
    if (gate.threshold) out.field("threshold", *gate.threshold);
    if (gate.better) out.field("better", name_of(*gate.better));
    if (gate.exact) out.field("exact", true);
    if (gate.max) out.field("max", *gate.max);
    if (gate.min) out.field("min", *gate.min);
    out.field_if_any("unit", gate.unit);
  });
  out.key("benchmarks").objects(decision.benchmarks, [&](const BenchmarkRule& rule) {
    out.field("pattern", rule.pattern);
    out.field("treatment", name_of(rule.treatment));
    if (rule.threshold) out.field("threshold", *rule.threshold);
  });
  if (decision.layouts == kAutoLayouts) {
    out.field("layouts", "auto");
  } else {
    out.field("layouts", decision.layouts);
  }
  if (!decision.trusts_reach) out.field("reach", false);
  for_each_setting(decision, [&](const char* name, const auto& value) { out.field(name, value); });
}

void write_metric(Writer& out, const Metric& metric) {
  out.field("name", metric.name);
  out.field("quantity", metric.quantity);
  out.field("unit", metric.unit);
  out.field("better", name_of(metric.better));
  out.field_if_any("group", metric.group);
  if (metric.size) out.field("size", *metric.size);
  if (metric.repetitions) out.field("repetitions", *metric.repetitions);
  if (metric.part != 0) out.field("part", metric.part);
  if (metric.benchmark) out.field("benchmark", *metric.benchmark);
  if (metric.clock != MetricClock::kNone) out.field("clock", name_of(metric.clock));
  if (metric.direction != Certainty::kKnown) out.field("direction", name_of(metric.direction));
  if (metric.stands_for_time) out.field("standsForTime", true);
  if (metric.cpus) out.field("cpus", *metric.cpus);
}

void write_sample(Writer& out, const Sample& sample) {
  if (sample.first_metric != 0) out.field("firstMetric", sample.first_metric);
  const auto write_readings = [&](const Readings& readings) {
    if (readings.size() == 1) {
      out.value(readings.front());
    } else {
      out.value(readings);
    }
  };
  out.key("values").array(sample.values, write_readings);
  if (!sample.factors.empty()) out.key("factors").array(sample.factors, write_readings);
  out.field_if_any("checksum", sample.checksum);
  out.field_if_any("controlBeforeMs", sample.control_before);
  out.field_if_any("controlAfterMs", sample.control_after);
  if (sample.escaped) out.field("escaped", true);
  if (sample.threads) out.field("threads", *sample.threads);
  if (sample.cpus_used) out.field("cpusUsed", *sample.cpus_used);
  if (sample.spans.empty()) return;
  out.key("spans").objects(sample.spans, [&](const Span& span) {
    out.field("timedMs", span.timed_ms);
    if (span.own_ms != 0) out.field("ownMs", span.own_ms);
    if (span.waited_ms != 0) out.field("waitedMs", span.waited_ms);
  });
}

void write_samples(Writer& out, const PerSide<std::optional<Sample>>& samples) {
  for (const Side side : kSides) {
    if (const auto& sample = samples[side]) {
      out.key(name_of(side)).object([&] { write_sample(out, *sample); });
    }
  }
}

void write_pair(Writer& out, const Pair& pair) {
  if (pair.part != 0) out.field("part", pair.part);
  if (pair.layout != 0) out.field("layout", pair.layout);
  if (pair.phase != Phase::kMeasure) out.field("phase", name_of(pair.phase));
  out.field("first", name_of(pair.first));
  if (pair.lockstep) out.field("lockstep", true);
  if (pair.trial != 0) out.field("trial", pair.trial);
  out.field("seconds", pair.seconds);
  if (pair.rejected != Rejection::kNone) out.field("rejected", name_of(pair.rejected));
  write_samples(out, pair.samples);
  if (pair.across.head) out.key("across").object([&] { write_samples(out, pair.across); });
}

template <typename Value>
void write_sides(Writer& out, std::string_view name, const PerSide<Value>& values) {
  out.key(name).object([&] {
    for (const Side side : kSides) out.field(name_of(side), values[side]);
  });
}

void write_calibration(Writer& out, const Calibration& calibration) {
  out.field("warmUpMs", calibration.warm_up_ms);
  out.field_if_any("context", calibration.context);
  if (calibration.is_mostly_untimed) out.field("mostlyUntimed", true);
  write_sides(out, "harness", calibration.harness);
  write_sides(out, "ours", calibration.ours);
}

void write_profile(Writer& out, const Profile& profile) {
  out.field("metric", profile.metric);
  out.field("sampleMs", profile.sample_ms);
  out.field("calls", profile.calls);
  if (profile.figure) out.field("figure", name_of(*profile.figure));
  out.key("functions").objects(profile.functions, [&](const Function& function) {
    out.field("name", function.name);
    if (function.kind != FunctionKind::kFunction) out.field("kind", name_of(function.kind));
  });
  out.field("stacks", profile.stacks);
  const auto write_run = [&](const StackCounts& run) {
    out.field("stacks", run.stacks);
    out.field("counts", run.counts);
  };
  out.key("base").objects(profile.base, write_run);
  out.key("head").objects(profile.head, write_run);
}

void write_heap(Writer& out, const HeapSeries& series) {
  const auto write_run = [&](const char* name, const HeapRun& run) {
    out.key(name).object([&] {
      out.field("calls", run.calls);
      for (const HeapFigure figure : kHeapFigures) {
        if (run[figure]) out.field(name_of(figure), run[figure]);
      }
    });
  };
  out.field("metric", series.metric);
  for (const Side side : kSides) {
    out.key(name_of(side)).objects(series.counts[side], [&](const HeapCount& count) {
      write_run("run", count.run);
      if (count.shorter) write_run("shorter", *count.shorter);
      if (count.is_floored) out.field("floored", true);
    });
  }
}

void write_reach(Writer& out, const Reach& reach) {
  out.key("changes").objects(reach.changes, [&](const Change& change) {
    out.field("name", change.name);
    if (change.is_function) out.field("function", true);
  });
  out.key("parts").objects(reach.touched, [&](const auto& touched) {
    if (touched) out.field("touched", *touched);
  });
}

void write_scenario(Writer& out, const Scenario& scenario) {
  out.field("name", scenario.name);
  write_sides(out, "commands", scenario.commands);
  out.field("measure", scenario.measure);
  if (scenario.seed) out.field("seed", *scenario.seed);
  out.field("cpus", scenario.cpus);
  out.key("decision").object([&] { write_decision(out, scenario.decision); });
  if (scenario.report_only) out.field("reportOnly", true);
  if (scenario.added) out.field("added", true);
  out.field_if_any("failure", scenario.failure);
  out.field_if_any("notes", scenario.notes);
  out.field_if_any("method", scenario.method);
  out.field_if_any("settings", scenario.settings);
  if (!scenario.shared.empty()) {
    out.key("shared").objects(scenario.shared, [&](const Sharing& sharing) {
      out.field("kind", name_of(sharing.kind));
      out.field("subject", sharing.subject);
    });
  }
  if (const auto& corpus = scenario.corpus) {
    out.key("corpus").object([&] {
      out.field("inputs", corpus->inputs);
      out.field("leftOut", corpus->left_out);
      write_sides(out, "checksums", corpus->checksums);
    });
  }
  if (scenario.cpu_tick_ms > 0) out.field("cpuTickMs", scenario.cpu_tick_ms);
  out.field("setupSeconds", scenario.setup_seconds);
  out.field("parts", scenario.parts);
  if (!scenario.reach.touched.empty())
    out.key("reach").object([&] { write_reach(out, scenario.reach); });
  if (scenario.slice.count > 1) {
    out.key("slice").object([&] {
      out.field("index", scenario.slice.index);
      out.field("count", scenario.slice.count);
    });
  }
  out.key("benchmarks").objects(scenario.benchmarks, [&](const Benchmark& benchmark) {
    out.field("name", benchmark.name);
    if (benchmark.presence != Presence::kBoth) out.field("presence", name_of(benchmark.presence));
    out.field_if_any("quantities", benchmark.quantities);
    if (benchmark.is_untouched) out.field("untouched", true);
    if (const auto& calibration = benchmark.calibration)
      out.key("calibration").object([&] { write_calibration(out, *calibration); });
  });
  if (scenario.text != BenchmarkText::kSame) out.field("benchmarkText", name_of(scenario.text));
  out.field_if_any("editedFiles", scenario.edited_files);
  if (!scenario.layouts.shifts.empty()) {
    out.key("layouts").object([&] {
      out.field("shifts", scenario.layouts.shifts);
      out.field("moved", scenario.layouts.moved);
    });
  }
  out.key("metrics").objects(scenario.metrics,
                             [&](const Metric& metric) { write_metric(out, metric); });
  out.key("pairs").objects(scenario.pairs, [&](const Pair& pair) { write_pair(out, pair); });
  if (!scenario.heap.empty())
    out.key("heap").objects(scenario.heap, [&](const HeapSeries& one) { write_heap(out, one); });
  if (scenario.profiles.empty()) return;
  out.key("profiles").objects(scenario.profiles, [&](const Profile& profile) {
    write_profile(out, profile);
  });
}

}  // namespace

std::string write_artifact(const Artifact& artifact, Writer::Filter filter) {
  Writer out(filter);
  out.object([&] {
    out.field("schemaVersion", kSchemaVersion);
    out.field("seed", artifact.seed);
    out.field("complete", artifact.complete);
    out.field_if_any("failure", artifact.failure);
    out.field("warnings", artifact.warnings);
    out.field_if_any("noise", artifact.noise);
    out.field_if_any("method", artifact.method);
    if (const auto& shard = artifact.shard) {
      out.key("shard").object([&] {
        out.field("index", shard->index);
        out.field("count", shard->count);
        out.field("plan", shard->plan);
      });
    }
    out.key("provenance").object([&] { write_provenance(out, artifact.provenance); });
    out.key("scenarios").objects(artifact.scenarios, [&](const Scenario& scenario) {
      write_scenario(out, scenario);
    });
  });
  return out.line();
}

}  // namespace benchpair
