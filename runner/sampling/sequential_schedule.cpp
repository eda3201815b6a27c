#include "runner/sampling/sequential_schedule.hpp"

#include <algorithm>
#include <cmath>

#include "common/checks/lockstep_checks.hpp"
#include "common/protocols/spot_check.hpp"
#include "common/support/inert.hpp"
#include "common/support/log.hpp"

namespace benchpair {
namespace {

/// An audit that is in doubt holds a verdict back, so it may run a little over.
constexpr double kAuditOverrun = 1.08;

double pair_seconds(const Tracks& batch) {
  double longest = 0;
  for (const Track* track : batch) longest = std::max(longest, track->pair_seconds);
  return longest;
}

/// About what its measured pairs have taken.
double seconds_had(const Tracks& batch) {
  return pair_seconds(batch) *
         static_cast<double>(std::ranges::min(batch, {}, &Track::accepted)->accepted);
}

/// What the track needs, audits included, to have `wanted` measured pairs.
double pairs_until(const Track& track, std::size_t wanted) {
  const bool is_audited = track.choice.lockstep || track.choice.needs_pilot;
  const std::size_t audits = is_audited ? audits_for(wanted) : 0;
  return static_cast<double>(wanted - std::min(wanted, track.accepted) + audits -
                             std::min(audits, track.audits));
}

/// How much worse the head looks so far, on the log scale.
double suspicion_of(const Track& track) {
  const Series series = track.accepted > 0 ? measured_pairs(track.part, track.choice.lockstep)
                                           : whole_spots(track.part);
  double worst = -HUGE_VAL;
  if (series.empty()) return worst;
  for (const auto& column : block_table(*track.part.scenario, track.part.metrics, series)) {
    if (column.estimate.gated && !column.values.empty())
      worst = std::max(worst, stats::mean(column.values) *
                                  (column.estimate.better == Direction::kLower ? 1 : -1));
  }
  return worst;
}

}  // namespace

SequentialSchedule::SequentialSchedule(Collector& collector, Tracks tracks, std::uint64_t seed,
                                       bool budget_stretches)
    : collector_(collector),
      tracks_(std::move(tracks)),
      began_seconds_(collector.seconds()),
      rules_(collector.record().decision.as<SequentialRules>()),
      order_(seed, "order " + collector.record().name),
      budget_stretches_(budget_stretches),
      limit_seconds_(rules_.budget_seconds),
      stoppings_(collector.tracks().size()) {}

double SequentialSchedule::seconds_to_fewest() const {
  double seconds = 0;
  for (const auto& batch : collector_.batches_of(tracks_)) {
    double pairs = 0;
    for (const Track* track : batch) {
      const bool owes_pilot = track->choice.needs_pilot && track->part.pairs.size() % 2 == 1;
      pairs = std::max(pairs, pairs_until(*track, fewest_pairs_) + (owes_pilot ? 1 : 0));
    }
    seconds += pairs * pair_seconds(batch);
  }
  return seconds;
}

void SequentialSchedule::stretch_budget() {
  // With hiccups on both sides, a benchmark of a large suite needs some 35 pairs of 50 ms. In less
  // time many would stay too vague for a green status.
  constexpr double kSecondsForEachPart = 3;
  // For a harness whose pairs take seconds.
  constexpr double kPairsForEachPart = 30;
  const Scenario& record = collector_.record();
  const bool is_framework = traits_of(record.measure).harness == Harness::kFramework;
  double seconds = 0;
  for (const auto& batch : collector_.batches_of(tracks_)) {
    seconds += std::max(kSecondsForEachPart * static_cast<double>(batch.size()),
                        is_framework ? kPairsForEachPart * pair_seconds(batch) : 0);
  }
  if (is_framework) {
    fewest_pairs_ =
        std::max(fewest_pairs_,
                 is_all_exact(record) ? 0 : static_cast<std::size_t>(rules_.processes_before_pass));
  }
  limit_seconds_ = std::max(limit_seconds_, began_seconds_ + preparing_seconds_ +
                                                std::min(seconds, kLongestBudgetSeconds));
}

void SequentialSchedule::warn_if_budget_is_short() const {
  const double needed = collector_.seconds() + seconds_to_fewest();
  if (needed <= limit_seconds_) return;
  const std::size_t parts = tracks_.size();
  const Track& slowest = *std::ranges::max(tracks_, {}, &Track::pair_seconds);
  const bool stands_out = parts > 1 &&
                          slowest.pair_seconds * static_cast<double>(fewest_pairs_) > needed / 4 &&
                          collector_.batches_of(tracks_).size() > 1;
  log::warning(fmt::format(
      "scenario {}: a verdict needs at least {}{}, which will take about {:.0f} s{}, and the "
      "budget "
      "is {:.0f} s; {}",
      quote(collector_.record().name), count_of(fewest_pairs_, "pair"),
      parts > 1 ? fmt::format(" of each of {} benchmarks", parts) : "", std::ceil(needed),
      stands_out
          ? fmt::format(" ({} takes {:.1f} s a pair)",
                        quote(collector_.record().parts[slowest.index]), slowest.pair_seconds)
          : "",
      std::ceil(limit_seconds_),
      budget_stretches_ ? "it runs on until then" : "raise --budget, or expect no verdict"));
}

void SequentialSchedule::show(Progress& progress) const {
  std::size_t pairs = 0;
  for (const Track* track : tracks_) pairs += track->accepted;
  const double stretch = budget_stretches_ ? seconds_to_fewest() : 0;
  const double left = limit_seconds_ - collector_.seconds();
  const auto waiting = static_cast<double>(waiting_.size());
  const double to_prepare = budget_stretches_ ? preparing_seconds_ * waiting /
                                                    (static_cast<double>(tracks_.size()) - waiting)
                                              : 0;
  progress.update(pairs, std::max(left, stretch) + to_prepare, left >= stretch);
}

void SequentialSchedule::plan() {
  const bool is_first = !std::exchange(has_planned_, true);
  alpha_ =
      error_share(collector_.record(), is_unreached(collector_.record(), tracks_.front()->index));
  fewest_pairs_ = fewest_for_interval(collector_.record(), alpha_);
  if (budget_stretches_) stretch_budget();
  if (is_first) warn_if_budget_is_short();
}

void SequentialSchedule::run_pilot(const Tracks& group, Progress& progress) {
  collector_.warm_up(group);
  plan();
  for (std::size_t done = 1;; ++done) {
    const Tracks tracks = those(group, [](const Track& track) { return track.choice.needs_pilot; });
    if (tracks.empty()) return;
    double round = 0;
    for (const auto& batch : collector_.batches_of(tracks)) round += 2 * pair_seconds(batch);
    // Lockstep is worth its first round wherever any pairs fit. Further ones must leave room for a
    // verdict.
    const double needed = done == 1 ? 1.5 * round : round + seconds_to_fewest();
    const bool ends_round = done > 1 && done % 2 == 1;
    const bool is_forced = done == 1 && collector_.record().decision.pairing == Pairing::kLockstep;
    if (!budget_stretches_ && !ends_round && !is_forced &&
        collector_.seconds() + needed > limit_seconds_)
      return;
    collector_.warm_up(tracks);
    show(progress);
  }
}

void SequentialSchedule::follow(const Track& track) {
  auto& stopping = stoppings_[track.index];
  if (!stopping || track.accepted == 0) stopping.emplace(track.part, track.choice.lockstep, alpha_);
  stopping->follow();
}

bool SequentialSchedule::has_failed_fast() const {
  return rules_.fail_fast && std::ranges::any_of(stoppings_, [](const auto& stopping) {
           return stopping && stopping->has_one_beyond();
         });
}

Tracks SequentialSchedule::open_tracks(bool is_extension) const {
  if (has_failed_fast()) return {};
  return those(tracks_, [&](const Track& track) {
    if (track.part.pairs.empty()) return false;
    const auto& stopping = stoppings_[track.index];
    return !stopping || (!stopping->is_done() && !(is_extension && stopping->bounds_suffice()));
  });
}

bool SequentialSchedule::can_afford_couple(const Tracks& batch) const {
  double pairs = 0;
  for (const Track* track : batch) {
    // Without any pair, there would not even be a change to show.
    const bool is_bare = track->accepted == 0 && !track->choice.is_contradicted;
    if (is_bare || (budget_stretches_ && track->accepted < fewest_pairs_)) return true;
    pairs = std::max(pairs, pairs_until(*track, track->accepted + 2));
  }
  return collector_.seconds() + std::min(pairs, 3.0) * pair_seconds(batch) <= limit_seconds_;
}

void SequentialSchedule::take_couple(const Tracks& batch) {
  const Side first = first_at(order_.below(2));
  collector_.measure(batch, first);
  // Those that have just fallen back begin with a couple of their own.
  const Tracks rest = those(batch, [](const Track& track) { return track.accepted % 2 == 1; });
  if (!rest.empty()) collector_.measure(rest, other(first));
}

void SequentialSchedule::complete_audits(const Tracks& tracks) {
  while (true) {
    const bool has_time =
        collector_.seconds() + pair_seconds(tracks) <= kAuditOverrun * limit_seconds_;
    const Tracks due = those(tracks, [&](const Track& track) {
      // A doubt often passes by itself, so it is looked into only when it holds a verdict back.
      const auto& stopping = stoppings_[track.index];
      const bool is_held =
          track.choice.in_doubt && stopping &&
          (stopping->is_done() || stopping->has_one_beyond() || !can_afford_couple(tracks));
      return track.choice.needs_audit ||
             (is_held && (has_time || (budget_stretches_ && track.accepted == fewest_pairs_)));
    });
    if (due.empty()) return;
    collector_.audit(due);
  }
}

bool SequentialSchedule::advance(const Tracks& batch, Progress& progress) {
  if (!can_afford_couple(batch) || has_failed_fast()) return false;
  const bool was_lockstep = batch.front()->choice.lockstep;
  take_couple(batch);
  for (const Track* track : batch) follow(*track);
  complete_audits(batch);
  const Tracks fallen =
      those(batch, [&](const Track& track) { return track.choice.lockstep != was_lockstep; });
  for (const Track* track : fallen) follow(*track);
  if (!fallen.empty()) warn_if_budget_is_short();
  show(progress);
  return true;
}

bool SequentialSchedule::has_had_its_turn(Track& track) const {
  // One that needs more than this is near its threshold.
  if (track.accepted >= 2 * std::max<std::size_t>(fewest_pairs_, kPairsPerAudit)) return true;
  // A default budget stretches to the fewest pairs whenever they are taken.
  if (track.accepted < fewest_pairs_ && !budget_stretches_) return false;
  const double share =
      (limit_seconds_ - began_seconds_ - preparing_seconds_) / static_cast<double>(tracks_.size());
  return seconds_had({&track}) > share &&
         suspicion_of(track) <= std::log1p(collector_.record().decision.threshold);
}

void SequentialSchedule::sample_one_by_one(const Tracks& group, Progress& progress) {
  std::multimap<double, Track*, std::greater<>> by_suspicion;
  for (Track* track : group) {
    advance({track}, progress);
    by_suspicion.emplace(suspicion_of(*track), track);
  }
  for (const auto& [suspicion, track] : by_suspicion) {
    const auto& stopping = stoppings_[track->index];
    while (!(stopping && stopping->is_done()) && !has_had_its_turn(*track) &&
           advance({track}, progress)) {
    }
  }
}

void SequentialSchedule::sample(Progress& progress, bool is_extension) {
  for (bool goes_on = true; goes_on;) {
    std::vector<Tracks> batches = collector_.batches_of(open_tracks(is_extension));
    std::ranges::stable_sort(batches, {}, seconds_had);
    goes_on =
        std::ranges::any_of(batches, [&](const Tracks& one) { return advance(one, progress); });
  }
}

void SequentialSchedule::line_up() {
  waiting_ = tracks_;
  if (std::ranges::all_of(tracks_, [&](const Track* one) { return collector_.is_prepared(*one); }))
    return;
  const Tracks worse = collector_.spot_check(tracks_);
  std::map<const Track*, std::pair<bool, double>> ranks;
  for (const Track* track : tracks_) ranks[track] = {true, track->pair_seconds};
  for (const Track* track : worse) ranks[track] = {false, -suspicion_of(*track)};
  std::ranges::stable_sort(waiting_, {}, [&](const Track* track) { return ranks[track]; });
}

Tracks SequentialSchedule::next_group() {
  const std::size_t taken = tracks_.size() - waiting_.size();
  // Some of the preparing is done once for a group, so they grow.
  auto size = static_cast<double>(taken + kFirstGroup);
  if (taken > 0 && !budget_stretches_) {
    const double each = (collector_.seconds() - began_seconds_) / static_cast<double>(taken);
    size = std::min(size, std::ceil((limit_seconds_ - collector_.seconds()) / each));
  }
  if (collector_.shares_processes() || collector_.is_prepared(*waiting_.front())) size = HUGE_VAL;
  const auto end =
      waiting_.begin() + std::lround(std::clamp(size, 0.0, static_cast<double>(waiting_.size())));
  Tracks group(waiting_.begin(), end);
  waiting_.erase(waiting_.begin(), end);
  return group;
}

void SequentialSchedule::take_up_waiting(Progress& progress) {
  while (!waiting_.empty() && !has_failed_fast()) {
    const Tracks due = next_group();
    if (due.empty()) {
      collector_.leave_out(waiting_);
      return;
    }
    const double before = collector_.seconds();
    const Tracks group =
        collector_.prepare(due, budget_stretches_ ? HUGE_VAL : limit_seconds_ - before);
    preparing_seconds_ += collector_.seconds() - before;
    collector_.leave_out(
        those(due, [&](const Track& track) { return !collector_.is_prepared(track); }));
    if (group.empty()) continue;
    run_pilot(group, progress);
    if (tracks_.size() > 1 && !collector_.shares_processes()) sample_one_by_one(group, progress);
  }
}

void SequentialSchedule::run(Progress& progress, double reserved_seconds) {
  limit_seconds_ -= std::min(reserved_seconds, limit_seconds_ / 2);
  line_up();
  take_up_waiting(progress);
  sample(progress, false);
}

void SequentialSchedule::extend(Progress& progress, double seconds) {
  limit_seconds_ = seconds;
  take_up_waiting(progress);
  sample(progress, true);
}

}  // namespace benchpair
