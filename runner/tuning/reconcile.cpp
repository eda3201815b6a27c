// Holds our figure against the harness's own. A machine's speed changes from one moment to the
// next, so two ways agree as soon as any two of their figures do, and only a difference that shows
// every time is acted on.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/checks/harness_figure.hpp"
#include "runner/tuning/tuning.hpp"

namespace benchpair::tuning {
namespace {

constexpr int kRounds = 3;
constexpr double kLonger = 4;

struct Remedy {
  double longer = 1;
  bool on_all_cpus = false;
};

double gap_of(const Subject& subject, Side side) {
  return gap_to_harness(subject.ours[side], subject.harness[side]);
}

double gap_of(const Subject& subject) {
  return std::max(gap_of(subject, Side::kBase), gap_of(subject, Side::kHead));
}

/// By more than a machine's speed changes, so another try would show the same.
bool is_plainly_slower(const Subject& subject, Side side) {
  constexpr double kBeyondNoise = 3;
  const Readings& ours = subject.ours[side];
  const Readings& theirs = subject.harness[side];
  return ours.size() > 1 && !theirs.empty() &&
         std::ranges::min(ours) > kBeyondNoise * theirs.back();
}

/// What was found for it alone says nothing of it there.
void place_after(Strings context, Subject& subject) {
  subject.dose.context = std::move(context);
  subject.ours = {};
  subject.dose.warm_ups = 0;
  for (const Side side : kSides) {
    for (const double cost : subject.harness[side]) shorten_for(cost, subject);
  }
}

class Reconciler {
 public:
  Reconciler(const Tuning& tuning, Subjects subjects, double patience_seconds)
      : tuning_(tuning),
        subjects_(std::move(subjects)),
        // Two processes of one program differ by a tenth when a compiler runs in them.
        near_(tuning.manner.has_jit ? 1.3 : 1.2),
        patience_seconds_(tuning.seconds() + patience_seconds) {}

  void run() {
    // The end of a series, after the series of earlier benchmarks, may run other code than a dose.
    for (Subject* subject : subjects_) {
      if (tuning_.manner.has_jit && !subject->is_as_written) subject->ours = {};
    }
    for (const Side side : kSides) take_ours(off(subjects_, side), side);
    if (tuning_.manner.has_jit) warm_up_for_longer();
    tuning_.tell("comparing with the harness's own figures");
    find_contexts();
    if (!tuning_.gates_time) return;
    for (int round = 0; round < kRounds; ++round) {
      for (const Side side : kSides) {
        tuning_.tell(fmt::format("comparing with the harness's own figures, {} to go",
                                 off(subjects_, side).size()));
        const Subjects unsure = those(subjects_, [&](const Subject& one) {
          return round == 0 || !is_plainly_slower(one, side);
        });
        take_harness(off(unsure, side), side, std::pow(kLonger, round));
        take_ours(off(unsure, side), side);
      }
    }
    // Other CPUs cost precision, but a collector or a pool that needs them gains nothing by time.
    std::vector<Remedy> remedies{{1, true}, {kLonger}, {kLonger, true}, {kLonger * kLonger}};
    if (tuning_.manner.has_jit) remedies = {{kLonger}, {1, true}, {kLonger, true}};
    std::map<const Subject*, Dose> plain;
    for (const Subject* subject : subjects_) plain[subject] = subject->dose;
    for (const Remedy& remedy : remedies) try_out(remedy, plain);
  }

 private:
  /// A small difference is not worth any amount of time.
  [[nodiscard]] bool is_off(double gap) const {
    return tuning_.has_time() &&
           gap > (tuning_.seconds() < patience_seconds_ ? near_ : kMostHarnessGap);
  }

  [[nodiscard]] Subjects off(const Subjects& subjects, Side side) const {
    return those(subjects, [&](const Subject& one) { return is_off(gap_of(one, side)); });
  }

  [[nodiscard]] bool may_fall_further(const Readings& figures) const {
    return figures.size() < 2 || near_ * figures.back() < figures[figures.size() - 2];
  }

  void take_ours(const Subjects& subjects, Side side) const {
    note_figures(tuning_.bench.run_dosed(side, orders_of(subjects)), subjects, side,
                 &Subject::ours);
  }

  /// A harness that reads more than we do may still be cold, and gets `stretch` times as long, for
  /// as long as that helps.
  void take_harness(const Subjects& subjects, Side side, double stretch) const {
    Orders orders;
    for (const Subject* subject : subjects) {
      const Readings& ours = subject->ours[side];
      const Readings& theirs = subject->harness[side];
      const bool is_slower = !ours.empty() && !theirs.empty() && theirs.back() > ours.back();
      const bool was_cold = stretch <= kLonger || may_fall_further(theirs);
      orders.push_back(in_own_way(tuning_.manner, *subject, is_slower && was_cold ? stretch : 1));
    }
    note_figures(tuning_.bench.run_own_way(side, orders), subjects, side, &Subject::harness);
    // What a later run shows to have been cold or disturbed must not vouch for a figure of ours.
    for (Subject* subject : subjects) {
      Readings& theirs = subject->harness[side];
      const double most = theirs.empty() ? 0 : kMostHarnessGapLater * theirs.back();
      std::erase_if(theirs, [&](double cost) { return cost > most; });
    }
  }

  /// A compiler may change the code, for better or worse, at any time in the harness's run, and is
  /// later with that on one CPU. No other cause is as likely, or as cheap to try.
  void warm_up_for_longer() {
    for (const Side side : kSides) take_ours(off(subjects_, side), side);
    const Subjects due = those(subjects_, [&](const Subject& one) {
      return is_off(gap_of(one)) && !one.is_as_written && !one.is_mostly_untimed;
    });
    std::deque<Subject> changed;
    Subjects tried;
    for (const Subject* subject : due) {
      Subject& other = *tried.emplace_back(&changed.emplace_back(*subject));
      other.ours = {};
      other.dose.warm_ups +=
          static_cast<std::size_t>(std::ceil(tuning_.manner.own_run_ms / other.dose.reading_ms));
    }
    for (const Side side : kSides) take_ours(tried, side);
    adopt_the_better(due, tried);
  }

  /// A dose that costs more has to earn that.
  void adopt_the_better(const Subjects& due, const Subjects& tried) const {
    for (std::size_t i = 0; i < due.size(); ++i) {
      const double gap = gap_of(*tried[i]);
      if (gap <= near_ || gap * near_ < gap_of(*due[i])) *due[i] = *tried[i];
    }
  }

  [[nodiscard]] Order as_in_the_suite(const Subject& subject, Strings context) const {
    return {subject.name, {.reading_ms = tuning_.manner.own_run_ms, .context = std::move(context)}};
  }

  /// Set-up inside the timer can be dearer in the suite, and fill a brief run. A longer one spreads
  /// it.
  [[nodiscard]] bool may_be_set_up(const Subject& subject, Side side) const {
    const Readings& ours = subject.ours[side];
    const Readings& theirs = subject.harness[side];
    return !tuning_.manner.has_jit && !ours.empty() && !theirs.empty() &&
           theirs.back() > kMostHarnessGap * std::ranges::max(ours) && may_fall_further(theirs);
  }

  /// Returns the time that each benchmark had, which is `ms` or more.
  [[nodiscard]] double take_suite_again(const Subjects& subjects, Side side, double ms) const {
    if (std::ranges::any_of(subjects,
                            [&](const Subject* one) { return may_be_set_up(*one, side); }))
      ms *= kLonger;
    note_figures(tuning_.bench.run_suite(side, names_of(subjects), ms), subjects, side,
                 &Subject::harness);
    return ms;
  }

  /// The harness reads those otherwise in the suite than alone, time after time.
  void find_contexts() {
    for (const Side side : kSides) {
      Subjects doubtful = those(off(subjects_, side), [&](const Subject& one) {
        return !one.is_mostly_untimed && one.dose.context.empty() &&
               (!one.is_independent || tuning_.manner.shares_processes) &&
               !tuning_.bench.before(one.name).empty();
      });
      std::map<std::string, Readings> alone;
      double ms = tuning_.manner.own_run_ms;
      for (int round = 0; round < kRounds && !doubtful.empty(); ++round) {
        if (round > 0) ms = take_suite_again(doubtful, side, ms);
        doubtful = off(doubtful, side);
        Orders orders;
        for (const Subject* subject : doubtful) orders.push_back(as_in_the_suite(*subject, {}));
        for (const auto& [name, trace] : tuning_.bench.run_own_way(side, orders)) {
          if (trace.cost() > 0) alone[name].push_back(trace.cost());
        }
        doubtful = those(doubtful, [&](const Subject& one) {
          return is_off(closest_factor(alone[one.name], one.harness[side]));
        });
      }
      Subjects placed;
      for (Subject* subject : doubtful) {
        const Readings& own = alone[subject->name];
        Strings context = least_context(*subject, side, own);
        if (is_worth_running(context, closest_factor(own, subject->harness[side])))
          place_after(std::move(context), *placed.emplace_back(subject));
      }
      find_warm_ups(tuning_, placed);
    }
  }

  /// An effect that no few benchmarks have is the state of the heap or the machine. Each pair would
  /// take as long as the suite, which only a gap that withholds a pass is worth.
  [[nodiscard]] bool is_worth_running(const Strings& context, double gap) const {
    constexpr std::size_t kFew = 8;
    return context.size() <= kFew || tuning_.manner.shares_processes || gap > kMostHarnessGap;
  }

  /// Halves what runs before it, for as long as one half has the effect of the whole.
  [[nodiscard]] Strings least_context(const Subject& subject, Side side,
                                      const Readings& alone) const {
    Strings context = tuning_.bench.before(subject.name);
    const auto has_effect = [&](const Strings& some) {
      const Readings figure{
          tuning_.bench.run_own_way(side, {as_in_the_suite(subject, some)})[subject.name].cost()};
      const double gap = closest_factor(figure, subject.harness[side]);
      return gap <= near_ && gap < closest_factor(figure, alone);
    };
    // With a compiler, all that ran has some effect, and each try takes seconds.
    // A half that noise has hidden once would run in every process.
    for (int misses = 0;
         misses < 2 && context.size() > 1 && !tuning_.manner.has_jit && tuning_.has_time();) {
      const auto middle = context.begin() + std::ssize(context) / 2;
      if (Strings nearer(middle, context.end()); has_effect(nearer)) {
        context = std::move(nearer);
        misses = 0;
      } else if (Strings farther(context.begin(), middle); has_effect(farther)) {
        context = std::move(farther);
        misses = 0;
      } else {
        ++misses;
      }
    }
    return context;
  }

  [[nodiscard]] bool applies(const Remedy& remedy, const Subject& subject,
                             const Dose& plain) const {
    // A harness's flags make the context longer too.
    constexpr double kLongestContextMs = 2000;
    const double context_ms = static_cast<double>(plain.context.size()) * plain.reading_ms;
    return is_off(gap_of(subject)) &&
           (tuning_.manner.shares_processes || remedy.longer == 1 ||
            remedy.longer * context_ms < kLongestContextMs) &&
           (!remedy.on_all_cpus || (tuning_.has_more_cpus && !plain.on_all_cpus)) &&
           (remedy.longer == 1 || !(subject.is_as_written || subject.is_mostly_untimed));
  }

  void try_out(const Remedy& remedy, const std::map<const Subject*, Dose>& plain) {
    const Subjects due =
        those(subjects_, [&](const Subject& one) { return applies(remedy, one, plain.at(&one)); });
    std::deque<Subject> changed;
    Subjects tried;
    for (const Subject* subject : due) {
      Subject& other = *tried.emplace_back(&changed.emplace_back(*subject));
      Dose& dose = other.dose = plain.at(subject);
      other.ours = {};
      dose.on_all_cpus |= remedy.on_all_cpus;
      if (remedy.longer == 1) continue;
      dose.iterations = static_cast<std::uint64_t>(
          std::min(static_cast<double>(dose.iterations) * remedy.longer, 1e9));
      dose.reading_ms *= remedy.longer;
      dose.warm_ups = std::max<std::size_t>(dose.warm_ups, 1);
      dose.readings =
          static_cast<std::size_t>(std::ceil(static_cast<double>(dose.readings) / remedy.longer));
    }
    for (const Side side : kSides) {
      take_ours(tried, side);
      take_harness(off(tried, side), side, 1);
    }
    adopt_the_better(due, tried);
  }

  const Tuning& tuning_;
  Subjects subjects_;
  /// Figures that differ by no more than this factor are the same.
  double near_;
  double patience_seconds_;
};

}  // namespace

void reconcile(const Tuning& tuning, const Subjects& subjects, double patience_seconds) {
  Reconciler(tuning, subjects, patience_seconds).run();
}

}  // namespace benchpair::tuning
