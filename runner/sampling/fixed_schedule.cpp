#include "runner/sampling/fixed_schedule.hpp"

#include "common/protocols/lockstep_view.hpp"
#include "common/protocols/trials.hpp"

namespace benchpair {
namespace {

/// Each step follows from the track's counts alone, so a fall-back to consecutive pairs restarts
/// the protocol by itself.
class FixedSchedule {
 public:
  FixedSchedule(Collector& collector, Progress& progress)
      : collector_(collector),
        progress_(progress),
        decision_(collector.record().decision),
        track_(*collector.tracks().front()) {}

  void run() {
    while (track_.choice.needs_pilot || std::ssize(track_.part.pairs) < warm_up_pairs())
      collector_.warm_up({&track_});
    do {
      if (collector_.record().added) {
        run_added();
      } else if (decision_.protocol() == Protocol::kTrials) {
        run_trials();
      } else if (decision_.protocol() == Protocol::kCorpus) {
        run_replicates();
      } else {
        run_blocks();
      }
      while (track_.choice.needs_audit || track_.choice.in_doubt) collector_.audit({&track_});
    } while (track_.attempts == 0);
  }

 private:
  [[nodiscard]] int warm_up_pairs() const {
    const auto* rules = std::get_if<TrialsRules>(&decision_.rules);
    return rules != nullptr ? std::min(rules->runs, 5) : 1;
  }

  void measure(Side first, int trial = 0) {
    collector_.measure({&track_}, first, trial);
    if (track_.choice.needs_audit) collector_.audit({&track_});
  }

  void show(std::size_t planned) const {
    const double per_pair = collector_.seconds() / static_cast<double>(track_.part.pairs.size());
    progress_.update(track_.accepted, per_pair * static_cast<double>(planned - track_.accepted));
  }

  [[nodiscard]] bool is_stable() const {
    const Scenario& record = collector_.record();
    const Series series = measured_pairs(track_.part, track_.choice.lockstep);
    return is_judged_by_cpu(record, track_.choice.lockstep)
               ? trials_are_stable(gated_on_cpu(record), series)
               : trials_are_stable(record, series);
  }

  void run_added() {
    constexpr std::size_t kRuns = 10;
    while (track_.accepted < kRuns) {
      measure(Side::kHead);
      show(kRuns);
    }
  }

  void run_blocks() {
    const auto blocks = static_cast<std::size_t>(decision_.as<BlocksRules>().blocks);
    while (track_.accepted < blocks &&
           std::cmp_less(track_.attempts, decision_.as<BlocksRules>().max_attempts)) {
      measure(first_at(track_.accepted));
      show(blocks);
    }
  }

  void run_replicates() {
    constexpr std::size_t kObservations = 6;
    const std::size_t planned =
        kObservations * static_cast<std::size_t>(decision_.as<CorpusRules>().replicates);
    while (track_.accepted < planned) {
      const std::size_t replicate = track_.accepted / kObservations;
      measure(first_at(replicate + track_.accepted), static_cast<int>(replicate));
      show(planned);
    }
  }

  void run_trials() {
    const auto trials = static_cast<std::size_t>(decision_.as<TrialsRules>().trials);
    const auto runs = static_cast<std::size_t>(decision_.as<TrialsRules>().runs);
    const auto extended_runs = static_cast<std::size_t>(decision_.as<TrialsRules>().extended_runs);
    while (true) {
      const std::size_t done = track_.accepted;
      const bool extends = done >= trials * runs;
      if (done >= trials * std::max(runs, extended_runs)) return;
      if (done == trials * runs && is_stable()) return;
      const std::size_t index = extends ? done - trials * runs : done;
      const std::size_t length = extends ? extended_runs - runs : runs;
      const std::size_t trial = index / length;
      measure(first_at(trial + index % length + (extends ? runs : 0)), static_cast<int>(trial));
      show(trials * (extends ? extended_runs : runs));
    }
  }

  Collector& collector_;
  Progress& progress_;
  const Decision& decision_;
  Track& track_;
};

}  // namespace

void run_fixed_schedule(Collector& collector, Progress& progress) {
  FixedSchedule(collector, progress).run();
}

}  // namespace benchpair
