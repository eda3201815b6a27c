#include <algorithm>
#include <cmath>

#include "common/analysis/first_rule.hpp"
#include "common/stats/median.hpp"

namespace benchpair::first_rule {
namespace {

constexpr std::size_t kMostPilotRounds = 4;
constexpr double kLongestPilotSeconds = 10;
constexpr double kShortestRunMs = 10;
constexpr std::size_t kPairsPerAudit = 8;
/// With this many audit pairs, their median alone can contradict lockstep.
constexpr std::size_t kFullAudit = 12;
constexpr const char* kClash = "a side failed when both ran at once";

/// The times of `measure = "exit"`. A missing one reads as a tiny one, which lockstep never suits.
class Times {
 public:
  explicit Times(const Scenario& scenario)
      : wall_(find_metric(scenario, "wall")), cpu_(find_metric(scenario, "cpu")) {}

  [[nodiscard]] bool exist() const { return wall_ && cpu_; }
  [[nodiscard]] double cpu(const Pair& pair, Side side) const { return read(pair, side, cpu_); }
  [[nodiscard]] double wall(const Pair& pair, Side side) const { return read(pair, side, wall_); }
  /// Head over base, in the time that the pair's way of running is judged by.
  [[nodiscard]] double ratio(const Pair& pair) const {
    const auto& metric = pair.lockstep ? cpu_ : wall_;
    return read(pair, Side::kHead, metric) / read(pair, Side::kBase, metric);
  }
  [[nodiscard]] stats::Values ratios(const Series& series) const {
    stats::Values values;
    for (const Pair* pair : series) values.push_back(ratio(*pair));
    return values;
  }

 private:
  static double read(const Pair& pair, Side side, std::optional<std::size_t> metric) {
    const auto& sample = pair.samples[side];
    return std::max(1e-9, sample && metric ? value_of(*sample, *metric).value_or(0) : 0);
  }

  std::optional<std::size_t> wall_;
  std::optional<std::size_t> cpu_;
};

/// What one round of the pilot holds against lockstep. Noise raises these too, but not every time.
Strings suspicions(const Pair& alone, const Pair& together, const Times& times) {
  Strings found;
  for (const Side side : kSides) {
    if (0.98 * times.wall(alone, side) - 0.3 > times.cpu(alone, side)) {
      found.push_back(
          fmt::format("the {} waits, or has work that its CPU time leaves out", name_of(side)));
    }
  }
  const auto waits_in_turns = [&](Side side) {
    return together.samples[side].value_or(Sample{}).turns_ms.value_or(0) >
           1.25 * times.cpu(together, side) + 2;
  };
  if (std::ranges::any_of(kSides, waits_in_turns))
    found.emplace_back("a side waits when both run at once, perhaps for a lock");
  // One pair is too noisy to show less than this. Smaller disagreements are for the audit.
  const double wall = times.ratio(alone);
  const double cpu = times.ratio(together);
  if (std::abs(wall - cpu) > std::max(0.1 * std::min(wall, 1.0), 0.15 * std::abs(wall - 1))) {
    found.push_back(
        fmt::format("in a first try, lockstep read the head as {} than consecutive pairs did",
                    cpu < wall ? "faster" : "slower"));
  }
  return found;
}

/// The reason against lockstep, which may be none; or nothing while the pilot must go on.
std::optional<std::string> reason_in_pilot(const Benchmark& whole, const Times& times) {
  const Series alone = pairs_of(whole, Phase::kPilot, false);
  const Series together = pairs_of(whole, Phase::kPilot, true);
  Strings every_time;
  double seconds = 0;
  for (std::size_t round = 0; round < alone.size(); ++round) {
    const Pair& pair = *alone[round];
    if (std::min(times.wall(pair, Side::kBase), times.wall(pair, Side::kHead)) < kShortestRunMs)
      return "a run takes under 10 ms";
    if (round == together.size()) break;
    const auto escaped = [&](Side side) {
      return together[round]->samples[side].value_or(Sample{}).escaped;
    };
    if (std::ranges::any_of(kSides, escaped))
      return "a child left its process group, and would escape the turns";
    const Strings now = suspicions(pair, *together[round], times);
    if (round == 0) every_time = now;
    std::erase_if(every_time,
                  [&](const std::string& reason) { return std::ranges::count(now, reason) == 0; });
    if (every_time.empty()) return "";
    seconds += pair.seconds + together[round]->seconds;
    if (round + 1 == kMostPilotRounds || seconds > kLongestPilotSeconds) return every_time.front();
  }
  return std::nullopt;
}

/// Waiting is free in CPU time, but it uses up turns.
bool waits_more_on_one_side(const Series& series, const Times& times) {
  constexpr double kTolerance = 0.004;
  stats::Values excess = turn_log_ratios(series);
  for (std::size_t i = 0; i < excess.size(); ++i) excess[i] -= std::log(times.ratio(*series[i]));
  const auto bounds = stats::median_sequence(std::move(excess), 0.05);
  return bounds && (bounds->low > kTolerance || bounds->high < -kTolerance);
}

double wall_limit(const Scenario& scenario) {
  const Gate* gate = gate_for(scenario.decision, {.name = "wall", .quantity = "cpu"});
  return 1 + threshold_of(scenario.decision, gate);
}

/// Sets what the audit says in `choice`, and returns the contradiction if there is one.
std::string audit(const Benchmark& whole, const Times& times, PairingChoice& choice) {
  const Scenario& scenario = *whole.scenario;
  const Series series = measured_pairs(whole, true);
  const stats::Values walls = times.ratios(pairs_of(whole, Phase::kAudit, false));
  choice.needs_audit = walls.size() < (series.size() + kPairsPerAudit / 2) / kPairsPerAudit;
  if (series.empty() || walls.empty()) return "";
  const double cpu = stats::median(times.ratios(series));
  const double wall = stats::median(walls);
  const double tolerance = std::max(0.01, 0.1 * std::abs(cpu - 1));
  choice.audit_is_beyond = wall > wall_limit(scenario);
  const bool opposes_a_pass =
      choice.audit_is_beyond && cpu <= wall_limit(scenario) && wall - cpu > tolerance;
  choice.in_doubt = opposes_a_pass && walls.size() < kFullAudit;

  if (waits_more_on_one_side(series, times))
    return "one side waits more than the other, which CPU time hides";
  // A fall-back throws the lockstep pairs away, so a few unlucky audit pairs must not cause it.
  const auto bounds = stats::median_interval(walls, 0.01);
  const bool excluded = bounds && (bounds->low > cpu + tolerance || bounds->high < cpu - tolerance);
  if (!excluded && (!opposes_a_pass || choice.in_doubt)) return "";
  return fmt::format("run one after the other they differed by {}, and in turns by {}",
                     percent(wall - 1), percent(cpu - 1));
}

std::string_view reason_in_setup(const Scenario& scenario, const Times& times) {
  const MeasureTraits& traits = traits_of(scenario.measure);
  if (traits.timing == Timing::kTurns)
    return "the run ends at a line of output, which turns would delay";
  if (traits.times_itself())
    return "the program times itself, and its clock would run through the other side's turns";
  return against_lockstep({traits, scenario.cpus.size(),
                           find_metric(scenario, "instructions").has_value(), !times.exist()});
}

}  // namespace

stats::Values turn_log_ratios(const Series& series) {
  const auto turns = [](const std::optional<Sample>& sample) {
    return std::max(1e-9, sample ? sample->turns_ms.value_or(0) : 0);
  };
  stats::Values ratios;
  for (const Pair* pair : series)
    ratios.push_back(std::log(turns(pair->samples.head) / turns(pair->samples.base)));
  return ratios;
}

PairingChoice choose_pairing(const Benchmark& whole) {
  const Scenario& scenario = *whole.scenario;
  const Pairing asked = scenario.decision.pairing;
  if (asked == Pairing::kConsecutive || scenario.added || scenario.metrics.empty()) return {};
  const Times times(scenario);
  if (const auto reason = reason_in_setup(scenario, times); !reason.empty())
    return consecutive_because(reason);
  if (std::ranges::count(scenario.pairs, Rejection::kClash, &Pair::rejected) > 0)
    return consecutive_because(kClash);
  if (asked == Pairing::kAuto) {
    const auto reason = reason_in_pilot(whole, times);
    if (!reason) return {.needs_pilot = true};
    if (!reason->empty()) return consecutive_because(*reason);
  } else if (pairs_of(whole, Phase::kPilot, true).empty()) {
    return {.lockstep = true, .needs_audit = true};
  }

  PairingChoice choice{.lockstep = true};
  const std::string contradiction = audit(whole, times, choice);
  return conclude_pairing(scenario, choice, contradiction);
}

}  // namespace benchpair::first_rule
