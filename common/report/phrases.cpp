#include "common/report/phrases.hpp"

#include <algorithm>
#include <cmath>

#include "common/analysis/doubt.hpp"
#include "common/analysis/series.hpp"

namespace benchpair::report {
namespace {

struct Scale {
  double factor;
  const char* unit;
  int decimals;
};

/// The scale in which a value of about `size` reads best.
Scale scale_for(double size, std::string_view unit) {
  if (unit == "ms") {
    if (size >= 10'000) return {1e-3, " s", 2};
    if (size >= 1 || size == 0) return {1, " ms", 2};
    return size >= 1e-3 ? Scale{1e3, " µs", 2} : Scale{1e6, " ns", 2};
  }
  if (unit == "B") {
    if (size >= 0x1p20) return {0x1p-20, " MiB", 1};
    return size >= 0x1p10 ? Scale{0x1p-10, " KiB", 1} : Scale{1, " B", 0};
  }
  if (size >= 1e9) return {1e-9, "G", 2};
  if (size >= 1e6) return {1e-6, "M", 2};
  if (size >= 100 || size == std::floor(size)) return {1, "", 0};
  return {1, "", size >= 0.1 ? 2 : 6};
}

std::string digits(double value, const Scale& scale) {
  return fmt::format("{:.{}f}", value * scale.factor, scale.decimals);
}

/// So that a tiny negative number is not shown as "-0.0".
double rounded(double value, int decimals) {
  const double step = std::pow(10, decimals);
  return std::round(value * step) / step + 0.0;
}

std::string percent_with(double fraction, int decimals) {
  return fmt::format("{:.{}f}%", rounded(100 * fraction, decimals), decimals);
}

std::string ratio_change(const Endpoint& endpoint, double ratio) {
  const auto interval = endpoint.interval;
  if (ratio == 1 && (!interval || interval->low == interval->high)) return "no change";
  const bool rose = ratio >= 1;
  const char* word = rose ? "higher" : "lower";
  if (endpoint.unit == "ms") word = rose ? "slower" : "faster";
  if (endpoint.unit == "B") word = rose ? "more" : "less";

  const double width = interval ? interval->high - interval->low : 0.02;
  int decimals = std::abs(ratio - 1) >= 0.0995 && (width >= 0.02 || width == 0) ? 0 : 1;
  if (endpoint.stable.has_value() || (width < 0.005 && std::abs(ratio - 1) < 0.1)) decimals = 2;
  const auto shown = [&](double value) {
    return percent_with(rose ? value - 1 : 1 - value, decimals);
  };
  std::string text = fmt::format("{} {}", shown(ratio), word);
  if (interval && !endpoint.exact) {
    text += fmt::format(" [{}, {}]", shown(rose ? interval->low : interval->high),
                        shown(rose ? interval->high : interval->low));
  }
  if (endpoint.trial_cv) text += ", CV " + percent_with(*endpoint.trial_cv, 2);
  return text;
}

std::string against_limit(const Endpoint& endpoint, double value) {
  const double limit = endpoint.limit.value_or(0);
  const std::string text = value == limit ? "at"
                                          : amount(std::abs(value - limit), endpoint.unit) +
                                                (value > limit ? " over" : " under");
  const auto& interval = endpoint.interval;
  return fmt::format("{} the limit of {}{}", text, short_amount(limit, endpoint.unit),
                     interval && !endpoint.exact
                         ? fmt::format(" [{}, {}]", amount(interval->low, endpoint.unit),
                                       amount(interval->high, endpoint.unit))
                         : "");
}

bool changed(const Endpoint& endpoint) {
  if (endpoint.verdict > Verdict::kInconclusive || endpoint.kind == Kind::kSlope ||
      endpoint.explanation)
    return true;
  return endpoint.kind == Kind::kRatio && endpoint.gated && endpoint.interval &&
         (endpoint.interval->low > 1 || endpoint.interval->high < 1);
}

void add_corpus_remarks(const CorpusResult& corpus, std::vector<Note>& notes) {
  notes.push_back({fmt::format("speed of the head: {}; equivalence within ×{}: {}", corpus.speed,
                               corpus.equivalence_margin, corpus.equivalence)});
  Strings reasons;
  std::uint64_t left_out = 0;
  for (const auto& [reason, count] : corpus.check.left_out) {
    reasons.push_back(fmt::format("{} {}", count, reason));
    left_out += count;
  }
  notes.push_back({fmt::format("{} of {} distinct inputs were left out{}", left_out,
                               corpus.check.inputs, reasons.empty() ? "" : ":"),
                   join(reasons, ", ")});
  notes.push_back(
      {"each distinct input counts once, however often it occurs, and the result speaks for this "
       "corpus alone"});
}

}  // namespace

std::string amount(double value, std::string_view unit) {
  const Scale scale = scale_for(value, unit);
  return digits(value, scale) + scale.unit;
}

std::string short_amount(double value, std::string_view unit) {
  const Scale scale = scale_for(value, unit);
  return fmt::format("{:.5g}{}", value * scale.factor, scale.unit);
}

std::string typical(const Endpoint& endpoint, Side side) {
  const auto& summary = endpoint.sides[side];
  if (!summary) return "–";
  if (endpoint.kind == Kind::kSlope) return fmt::format("n^{:.2f}", summary->median);
  if (endpoint.kind == Kind::kGrowth) return fmt::format("×{:.2f}", summary->median);
  return amount(summary->median, endpoint.unit);
}

std::string spread(const Endpoint& endpoint, Side side) {
  const auto& summary = endpoint.sides[side];
  if (!summary) return "–";
  const Scale scale = endpoint.kind == Kind::kRatio || endpoint.kind == Kind::kLimit
                          ? scale_for(summary->median, endpoint.unit)
                          : Scale{1, "", 2};
  return fmt::format("{1} / {2}{0}, {3} ± {4}{0}", scale.unit, digits(summary->median, scale),
                     digits(summary->p95, scale), digits(summary->mean, scale),
                     digits(summary->sd, scale));
}

std::string change(const Endpoint& endpoint) {
  if (!endpoint.estimate) return "–";
  const double estimate = *endpoint.estimate;
  if (endpoint.kind == Kind::kRatio) return ratio_change(endpoint, estimate);
  if (endpoint.kind == Kind::kLimit) return against_limit(endpoint, estimate);
  const auto bounds = [&](std::string_view format) {
    const auto& interval = endpoint.interval;
    return interval ? fmt::format(fmt::runtime(format), rounded(interval->low, 2),
                                  rounded(interval->high, 2))
                    : "";
  };
  if (endpoint.kind == Kind::kGrowth)
    return fmt::format("×{:.2f} per doubling{}", estimate, bounds(" [{:.2f}, {:.2f}]"));
  const auto slope = [&](Side side) {
    return endpoint.sides[side].value_or(stats::Summary{}).median;
  };
  return fmt::format("n^{:.1f} to n^{:.1f}, {:+.2f}{}", slope(Side::kBase), slope(Side::kHead),
                     rounded(estimate, 2), bounds(" [{:+.2f}, {:+.2f}]"));
}

std::string outcome(const Endpoint& endpoint) {
  if (endpoint.stable) return *endpoint.stable ? "stable" : "unstable";
  if (endpoint.verdict == Verdict::kInconclusive && is_surely_worse(endpoint))
    return endpoint.unit == "ms" ? "surely slower" : "surely worse";
  return std::string(endpoint.gated ? name_of(endpoint.verdict) : "");
}

std::string method(const ScenarioResult& scenario) {
  if (scenario.added) return "added";
  if (scenario.protocol == Protocol::kUnpaired) return "saved results, unpaired";
  if (!scenario.endpoints.empty() && std::ranges::all_of(scenario.endpoints, &Endpoint::exact))
    return "exact";
  if (scenario.corpus) return "corpus, " + count_of(scenario.corpus->replicates, "replicate");
  std::size_t fewest = scenario.pairs;
  std::string noun = scenario.lockstep ? "lockstep pair" : "consecutive pair";
  for (const auto& endpoint : scenario.endpoints) {
    if (!endpoint.gated) continue;
    fewest = std::min(fewest, endpoint.pairs);
    if (endpoint.lockstep != scenario.lockstep) noun = "pair";
  }
  return fmt::format("{}, {}{}{}", name_of(scenario.protocol),
                     fewest < scenario.pairs ? fmt::format("{} to ", fewest) : "",
                     count_of(scenario.pairs, noun),
                     scenario.layouts > 1 ? ", " + count_of(scenario.layouts, "layout") : "");
}

std::string conclusion(const Analysis& analysis) {
  const auto count =
      std::ranges::count(analysis.scenarios, analysis.verdict, &ScenarioResult::verdict);
  const std::string share =
      analysis.scenarios.size() == 1
          ? "the scenario"
          : fmt::format("{} of {} scenarios", count, analysis.scenarios.size());
  switch (analysis.verdict) {
    case Verdict::kReportOnly:
      return "nothing here is gated";
    case Verdict::kPass:
      return "no gated metric is worse by more than its threshold";
    case Verdict::kInconclusive:
      if (std::ranges::any_of(analysis.scenarios,
                              [](const auto& scenario) { return is_surely_worse(scenario); }))
        return "a gated metric is surely worse than its threshold allows, though the rules give no "
               "verdict for " +
               share;
      return count > 0 ? "cannot tell for " + share : "a part of the run is missing";
    case Verdict::kRegression:
      return share + " got worse by more than the threshold";
    case Verdict::kFailure:
      break;
  }
  return count > 0 ? share + " failed" : "the benchmark could not run";
}

std::vector<Note> remarks(const ScenarioResult& scenario) {
  std::vector<Note> notes;
  if (!scenario.failure.empty()) notes.push_back({"failed:", scenario.failure});
  if (scenario.report_only && scenario.verdict > Verdict::kPass && scenario.failure.empty())
    notes.push_back({"the suite only reports this scenario, so it does not set the exit code"});
  if (scenario.corpus) add_corpus_remarks(*scenario.corpus, notes);
  if (!scenario.pairing_reason.empty()) notes.push_back({scenario.pairing_reason});
  notes.insert(notes.end(), scenario.notes.begin(), scenario.notes.end());
  for (const auto& [reason, names] : scenario.unmatched) {
    notes.push_back({count_of(names.size(), "benchmark") + " not compared:",
                     reason + ": " + join(names, ", ")});
  }
  if (scenario.geometric_mean) {
    notes.push_back({"geometric mean of the matched benchmarks: " +
                     ratio_change({.unit = "ms"}, *scenario.geometric_mean)});
  }
  return notes;
}

std::string plain(const Note& note) {
  return note.text + (note.text.empty() || note.untrusted.empty() ? "" : " ") + note.untrusted;
}

std::string label(const Endpoint& endpoint) {
  const bool unit_is_shown = endpoint.unit.empty() || endpoint.unit == "ms" ||
                             endpoint.unit == "B" || contains(endpoint.name, endpoint.unit);
  return unit_is_shown ? endpoint.name : fmt::format("{} ({})", endpoint.name, endpoint.unit);
}

std::string title(const ScenarioResult& scenario) {
  return scenario.source.empty() ? scenario.name
                                 : fmt::format("{}: {}", scenario.source, scenario.name);
}

Rows rows_of(const ScenarioResult& scenario) {
  constexpr std::size_t kLongList = 30;
  constexpr std::size_t kMostUndecided = 10;
  const bool is_long = scenario.endpoints.size() > kLongList;
  Rows rows;
  for (const auto& endpoint : scenario.endpoints) rows.leading.push_back(&endpoint);
  if (!is_long) return rows;
  const auto weight = [](const Endpoint* endpoint) {
    return std::pair(endpoint->verdict, std::abs(endpoint->estimate.value_or(1) - 1));
  };
  std::ranges::stable_sort(rows.leading, std::greater{}, weight);
  std::size_t undecided = 0;
  for (const Endpoint* endpoint : std::exchange(rows.leading, {})) {
    const bool is_open =
        endpoint->verdict == Verdict::kInconclusive || endpoint->stable.has_value();
    (changed(*endpoint) || (is_open && undecided++ < kMostUndecided) ? rows.leading : rows.folded)
        .push_back(endpoint);
  }
  return rows;
}

}  // namespace benchpair::report
