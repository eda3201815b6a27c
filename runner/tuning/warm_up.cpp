// How many readings a process needs before it is warm.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/stats/summary.hpp"
#include "runner/tuning/tuning.hpp"

namespace benchpair::tuning {
namespace {

/// A reading that is this near the later ones is warm.
constexpr double kWarm = 1.05;
/// Noise seldom makes the same reading a slow one this often in a row. On a busy machine every
/// other reading is slightly slow, and a needless warm-up doubles the cost of each pair.
constexpr int kTries = 3;
constexpr int kTriesIfSlight = 8;
constexpr double kSlight = 1.25;
constexpr std::size_t kShortestSeries = 3;
/// Its turns in lockstep are long, and a time is only right to within half of one.
constexpr double kLeastTimedWithJitMs = 150;
constexpr double kLongestSeriesMs = 3000;

/// As at most `count` readings with about equally many calls, where the harness made more.
Trace in_bins(const Trace& trace, std::size_t count) {
  if (trace.costs.size() <= count || trace.calls() == 0) return trace;
  Trace bins{.process_ms = trace.process_ms, .wall_ms = trace.wall_ms};
  const double each = trace.calls() / static_cast<double>(count);
  double seen = 0;
  for (std::size_t i = 0; i < trace.costs.size(); seen += trace.counts[i++]) {
    if (seen + trace.counts[i] / 2 >= each * static_cast<double>(bins.costs.size())) {
      bins.costs.push_back(0);
      bins.counts.push_back(0);
    }
    bins.counts.back() += trace.counts[i];
    if (bins.counts.back() > 0)
      bins.costs.back() +=
          (trace.costs[i] - bins.costs.back()) * trace.counts[i] / bins.counts.back();
  }
  return bins;
}

/// The usual cost in the later half.
double level_of(const Trace& trace) {
  return stats::median(
      Readings(trace.costs.begin() + std::ssize(trace.costs) / 2, trace.costs.end()));
}

/// One benchmark's readings from the start of a process, over several tries.
class Course {
 public:
  Course(const Tuning& tuning, Subject& subject)
      : subject_(&subject),
        has_jit_(tuning.manner.has_jit),
        shares_processes_(tuning.manner.shares_processes) {
    subject.dose.is_series = !subject.is_as_written;
    if (subject.is_as_written) return;
    const double cost = subject.harness.head.empty() ? 0 : subject.harness.head.front();
    const double fitting = tuning.manner.first_series_ms / std::max(subject.dose.reading_ms, cost);
    subject.dose.readings = std::max(kShortestSeries, static_cast<std::size_t>(fitting));
  }

  [[nodiscard]] Subject& subject() const { return *subject_; }
  [[nodiscard]] bool wants(Side side) const { return wanted_[side]; }
  void leave_out(Side side) { wanted_[side] = false; }

  void take_in(Side side, const Trace& trace) {
    wanted_[side] = false;
    latest_[side] = in_bins(trace, subject_->dose.readings);
    const Readings& costs = latest_[side].costs;
    if (!(trace.cost() > 0) || !(level_of(latest_[side]) > 0)) {
      (std::isinf(trace.process_ms) ? subject_->is_out_of_time : lacks_figure_) = true;
      return;
    }
    const double level = level_of(latest_[side]);
    subject_->ours[side].push_back(level);
    if (subject_->is_as_written) return;
    subject_->cold_ms = std::max(subject_->cold_ms, trace.timed_ms() - level * trace.calls());
    // Noise only ever adds time.
    Readings& least = over_level_[side];
    least.resize(costs.size(), HUGE_VAL);
    for (std::size_t i = 0; i < costs.size(); ++i) least[i] = std::min(least[i], costs[i] / level);
    ++tries_[side];
    // Where the other side is as cold, its tries have shown the same.
    const bool is_seconded = cold_readings(other(side)) >= cold_readings(side);
    wanted_[side] = cold_readings(side) > 0 && !has_jit_ &&
                    tries_[side] + (is_seconded ? tries_[other(side)] : 0) <
                        (least.front() < kSlight ? kTriesIfSlight : kTries);
  }

  /// After a run of the sides that wanted one: whether to begin again with another dose.
  void go_on() {
    if (wanted_.base || wanted_.head || is_settled_) return;
    is_settled_ = true;
    if (lacks_figure_ || subject_->is_as_written || subject_->is_out_of_time) return;
    Dose& dose = subject_->dose;
    const double timed_ms = std::max(latest_.base.timed_ms(), latest_.head.timed_ms());
    // A harness that finds its own count has taken a lazy start for the cost of every call.
    const bool is_misled =
        timed_ms < dose.timed_ms() / 4 && dose.warm_ups == 0 && !subject_->is_mostly_untimed &&
        latest_.head.calls() > 0 &&
        latest_.head.calls() < static_cast<double>(dose.iterations * dose.readings) / 4;
    if (is_misled) {
      dose.warm_ups =
          static_cast<std::size_t>(std::ceil(3 * latest_.head.process_ms / dose.reading_ms));
    } else if (cold_readings() > dose.readings / 2 && timed_ms < kLongestSeriesMs / 3) {
      dose.readings *= 3;
    } else {
      return;
    }
    is_settled_ = false;
    wanted_ = {true, true};
    tries_ = {};
    over_level_ = {};
    subject_->ours = {};
  }

  void settle() {
    Dose& dose = subject_->dose;
    const Dose series = dose;
    dose.is_series = false;
    dose.readings = 1;
    subject_->has_figure = !lacks_figure_;
    subject_->is_out_of_time |= !lacks_figure_ && subject_->ours.head.empty();
    if (lacks_figure_ || subject_->is_as_written || subject_->is_out_of_time) return;

    PerSide<Trace> warm = latest_;
    double idle_ms = 0;
    for (const Side side : kSides) {
      if (warm[side].costs.empty()) continue;
      idle_ms = std::max(
          idle_ms, warm[side].process_ms - std::max(warm[side].timed_ms(), warm[side].wall_ms));
      warm[side].costs.assign(warm[side].costs.size(), level_of(latest_[side]));
    }
    if (!subject_->is_mostly_untimed) size_from(warm, *subject_);
    // As many calls as were cold, and for a compiler half as many again, as it is seldom done at
    // the same call.
    const double shrunk =
        dose.iterations > 0 && series.iterations > 0
            ? static_cast<double>(series.iterations) / static_cast<double>(dose.iterations)
            : 1;
    dose.warm_ups += static_cast<std::size_t>(std::ceil(
        static_cast<double>(cold_readings()) * (has_jit_ ? 1.5 * shrunk : std::min(shrunk, 1.0))));
    if (subject_->is_mostly_untimed) return;
    // A harness's flags would repeat the context with each reading.
    if (!dose.context.empty() && !shares_processes_) return;
    // A process that is dear gives more readings.
    const double reading_ms =
        std::max(dose.reading_ms, warm.head.calls() > 0 ? warm.head.cost() : 0);
    const double fewest = has_jit_ ? std::ceil(kLeastTimedWithJitMs / reading_ms) : 1;
    dose.readings = static_cast<std::size_t>(
        std::clamp((idle_ms + dose.warm_up_ms()) / reading_ms / 4, std::min(fewest, 8.0), 8.0));
  }

 private:
  [[nodiscard]] std::size_t cold_readings(Side side) const {
    const Readings& least = over_level_[side];
    return static_cast<std::size_t>(
        std::ranges::find_if(least, [](double ratio) { return ratio <= kWarm; }) - least.begin());
  }
  [[nodiscard]] std::size_t cold_readings() const {
    return std::max(cold_readings(Side::kBase), cold_readings(Side::kHead));
  }

  Subject* subject_;
  bool has_jit_;
  bool shares_processes_;
  PerSide<bool> wanted_{true, true};
  PerSide<int> tries_;
  PerSide<Trace> latest_;
  /// Each reading over its try's level, at the least.
  PerSide<Readings> over_level_;
  bool lacks_figure_ = false;
  bool is_settled_ = false;
};

void follow(const Tuning& tuning, std::span<Course> courses) {
  for (bool has_run = true; std::exchange(has_run, false) && tuning.has_time();) {
    for (const Side side : kSides) {
      const bool runs = std::ranges::count(tuning.sides, side) > 0;
      Subjects due;
      for (auto& course : courses) {
        if (!runs) course.leave_out(side);
        if (course.wants(side)) due.push_back(&course.subject());
      }
      if (due.empty()) continue;
      has_run = true;
      Traces traces = tuning.bench.run_dosed(side, orders_of(due));
      for (auto& course : courses) {
        if (course.wants(side)) course.take_in(side, traces[course.subject().name]);
      }
    }
    for (auto& course : courses) course.go_on();
  }
  for (auto& course : courses) course.settle();
}

}  // namespace

void find_warm_ups(const Tuning& tuning, const Subjects& subjects) {
  std::vector<Course> courses;
  for (Subject* subject : subjects) courses.emplace_back(tuning, *subject);
  const std::size_t step = tuning.manner.shares_processes ? courses.size() : 1;
  for (std::size_t start = 0; start < courses.size(); start += step) {
    tuning.tell(fmt::format("finding warm-ups, {} to go", courses.size() - start));
    follow(tuning, std::span(courses).subspan(start, step));
  }
}

}  // namespace benchpair::tuning
