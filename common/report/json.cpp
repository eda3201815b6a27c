#include "common/report/json.hpp"

#include "common/json/writer.hpp"
#include "common/report/figures.hpp"
#include "common/report/phrases.hpp"
#include "common/report/reason.hpp"

namespace benchpair::report {
namespace {

using benchpair::json::Writer;

template <typename T, typename WriteMembers>
void object_or_null(Writer& out, std::string_view name, const std::optional<T>& value,
                    WriteMembers write_members) {
  out.key(name);
  if (value) {
    out.object([&] { write_members(*value); });
  } else {
    out.null();
  }
}

void write_interval(Writer& out, const char* low, const char* high,
                    const std::optional<stats::Interval>& interval) {
  out.field(low, interval ? std::optional(interval->low) : std::nullopt);
  out.field(high, interval ? std::optional(interval->high) : std::nullopt);
}

void write_notes(Writer& out, std::string_view name, const std::vector<Note>& notes) {
  out.key(name).array(notes, [&](const Note& note) { out.value(plain(note)); });
}

void write_explanation(Writer& out, const Explanation& explanation) {
  // Those of the heap are in the endpoint's unit.
  const auto amount = [&](const std::string& name, double value) {
    out.field(explanation.figure ? name : name + "Ms", value);
  };
  out.field("runs", explanation.runs);
  amount("base", explanation.totals.base);
  amount("head", explanation.totals.head);
  out.key("functions").objects(explanation.functions, [&](const Growth& growth) {
    out.field("name", growth.function.name);
    out.field("kind", name_of(growth.function.kind));
    amount("growth", growth.amount);
    out.field("share", growth.share);
    out.field("added", growth.added);
    out.field_or_null("replaces", growth.replaces);
    out.field_or_null("via", growth.via);
    for (const Side side : kSides) {
      out.key(name_of(side)).object([&] {
        amount("self", growth.sides[side].self);
        amount("total", growth.sides[side].total);
      });
    }
  });
  object_or_null(out, "heap", explanation.heap, [&](const HeapRise& rise) {
    out.field("figure", name_of(rise.figure));
    for (const Side side : kSides) out.field(name_of(side), rise.values[side]);
    out.field_or_null("function", rise.function);
  });
}

void write_endpoints(Writer& out, const ScenarioFacts& scenario,
                     const std::vector<Endpoint>& endpoints) {
  out.key("endpoints").objects(endpoints, [&](const Endpoint& endpoint) {
    out.field("name", endpoint.name);
    out.field("kind", name_of(endpoint.kind));
    out.field("gated", endpoint.gated);
    out.field("verdict", name_of(endpoint.verdict()));
    out.field_or_null("unit", endpoint.unit);
    out.field("better", name_of(endpoint.better));
    out.field("size", endpoint.size);
    out.field("estimate", endpoint.estimate);
    write_interval(out, "low", "high", endpoint.interval);
    out.field("meanEstimate",
              endpoint.mean ? std::optional(endpoint.mean->estimate) : std::nullopt);
    out.field("meanBound", endpoint.mean ? std::optional(endpoint.mean->bound) : std::nullopt);
    out.field("limit", endpoint.limit);
    out.field("pairs", endpoint.pairs);
    out.field("lockstep", endpoint.lockstep);
    out.field("reached", endpoint.reached);
    out.field("layouts", endpoint.layouts);
    out.field("plainEstimate", endpoint.plain_estimate);
    out.field("trialCv", endpoint.trial_cv);
    out.field("trialSd", endpoint.trial_sd);
    out.field("stable", endpoint.stable);
    out.field("sd", endpoint.sd);
    out.field("halfWidth", endpoint.half_width);
    out.field("orderEffect", endpoint.order_effect);
    out.field("blocksNeeded", blocks_needed(scenario, endpoint));
    out.field("budgetNeeded", budget_needed(endpoint));
    out.field_or_null("doubt", endpoint.doubt ? name_of(*endpoint.doubt) : "");
    out.field_or_null("reason", reason(scenario, endpoint));
    object_or_null(out, "explanation", endpoint.explanation,
                   [&](const Explanation& explanation) { write_explanation(out, explanation); });
    for (const Side side : kSides) {
      object_or_null(out, name_of(side), endpoint.sides[side], [&](const stats::Summary& summary) {
        out.field("median", summary.median);
        out.field("mean", summary.mean);
        out.field("sd", summary.sd);
        out.field("p95", summary.p95);
      });
    }
  });
}

void write_corpus(Writer& out, const CorpusResult& corpus) {
  out.field("speed", corpus.speed);
  out.field("equivalence", corpus.equivalence);
  out.field("equivalenceMargin", corpus.equivalence_margin);
  write_interval(out, "low90", "high90", corpus.interval90);
  out.field("replicates", corpus.replicates);
  out.field("inputs", corpus.check.inputs);
  out.field("leftOut", corpus.check.left_out);
}

void write_calibration(Writer& out, const std::string& name, const Calibration& calibration) {
  out.field("benchmark", name);
  out.field("warmUpMs", calibration.warm_up_ms);
  out.field("context", calibration.context);
  out.key("harness").object([&] {
    for (const Side side : kSides) {
      const Readings& figures = calibration.harness[side];
      out.field(name_of(side),
                figures.empty() ? std::nullopt : std::optional(stats::median(figures)));
    }
  });
}

void write_scenario(Writer& out, const ScenarioResult& scenario) {
  out.field("name", scenario.name);
  out.field_or_null("source", scenario.source);
  out.field("verdict", name_of(scenario.verdict()));
  out.field("protocol", name_of(scenario.decision.protocol()));
  out.field("pairs", scenario.pairs);
  out.field("pairing", pairing_name(scenario));
  out.field_or_null("pairingReason", pairing_reason(scenario));
  out.field("layouts", scenario.layouts);
  out.field("added", scenario.added);
  out.field_or_null("failure", join(failures(scenario.findings), "; "));
  out.field("sampledAsDeclared", scenario.is_sampled_as_declared());
  write_notes(out, "notes", notes(scenario));
  out.field("resamples", scenario.resamples);
  out.field("degenerateResamples", scenario.degenerate_resamples);
  out.field("rejectedAttempts", scenario.rejected_attempts);
  out.field("unmatched", unmatched(scenario));
  out.key("calibrations").objects(scenario.calibrations, [&](const auto& one) {
    write_calibration(out, one.first, one.second);
  });
  out.field("benchmarkText", name_of(scenario.text));
  out.field("geometricMean", geometric_mean(scenario));
  write_endpoints(out, scenario, scenario.endpoints);
  object_or_null(out, "sensitivity", scenario.sensitivity, [&](const Sensitivity& sensitivity) {
    out.field("verdict", name_of(sensitivity.verdict));
    out.field("pairs", sensitivity.pairs);
    write_endpoints(out, scenario, sensitivity.endpoints);
  });
  object_or_null(out, "corpus", scenario.corpus,
                 [&](const CorpusResult& corpus) { write_corpus(out, corpus); });
}

}  // namespace

std::string_view pairing_name(const ScenarioResult& scenario) {
  if (scenario.decision.protocol() == Protocol::kUnpaired)
    return name_of(scenario.decision.protocol());
  return name_of(is_in_lockstep(scenario) ? Pairing::kLockstep : Pairing::kConsecutive);
}

std::string json(const Analysis& analysis) {
  Writer out;
  out.object([&] {
    out.field("verdict", name_of(analysis.verdict));
    out.field("status", name_of(analysis.status));
    write_notes(out, "warnings", warnings(analysis));
    out.field("failures", failures(analysis.findings));
    out.field("unmeasured", unmeasured(analysis));
    out.key("scenarios").objects(analysis.scenarios, [&](const ScenarioResult& scenario) {
      write_scenario(out, scenario);
    });
  });
  return out.pretty();
}

}  // namespace benchpair::report
