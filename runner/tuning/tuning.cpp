#include "runner/tuning/tuning.hpp"

#include <algorithm>
#include <numeric>

namespace benchpair::tuning {
namespace {

/// Threads take a moment to wake, and to find their CPUs.
constexpr double kLeastParallelReadingMs = 100;

void run_whole_suite(const Tuning& tuning, const Subjects& subjects) {
  const Subjects in_suite =
      those_that(subjects, [](const Subject& one) { return !one.is_mostly_untimed; });
  PerSide<Traces> traces;
  for (const Side side : tuning.sides) {
    traces[side] = tuning.bench.run_suite(side, names_of(in_suite), tuning.manner.own_run_ms);
    note_figures(traces[side], in_suite, side, &Subject::harness);
  }
  for (Subject* subject : in_suite) {
    const PerSide<Trace> own{traces.base[subject->name], traces.head[subject->name]};
    if (subject->dose.iterations > 0) continue;
    size_from(own, *subject);
    if (!subject->is_as_written) continue;
    // The slower side decides, or a large regression would make the readings endless.
    double calls = HUGE_VAL;
    for (const Side side : tuning.sides)
      calls = std::min(calls, own[side].calls() / static_cast<double>(std::max<std::size_t>(
                                                      own[side].counts.size(), 1)));
    subject->dose.iterations = static_cast<std::uint64_t>(std::min(calls, 1e9));
  }
}

/// A plain test may have made a call far cheaper in the suite than it is without.
void size_for_running_alone(const Tuning& tuning, const Subjects& subjects) {
  const Strings benchmarks = names_of(subjects);
  const Subjects after_tests = those_that(subjects, [&](const Subject& one) {
    return !one.is_as_written &&
           std::ranges::any_of(tuning.bench.before(one.name), [&](const std::string& name) {
             return std::ranges::count(benchmarks, name) == 0;
           });
  });
  Orders orders;
  for (const Subject* subject : after_tests)
    orders.push_back({subject->name, {.reading_ms = subject->dose.reading_ms}});
  for (const Side side : tuning.sides) {
    Traces traces = tuning.bench.run_own_way(side, orders);
    for (Subject* subject : after_tests) shorten_for(traces[subject->name].cost(), *subject);
  }
}

}  // namespace

double Trace::calls() const {
  return std::reduce(counts.begin(), counts.end());
}

double Trace::timed_ms() const {
  return std::inner_product(costs.begin(), costs.end(), counts.begin(), 0.0);
}

double Trace::cost() const {
  if (costs.empty()) return 0;
  return calls() > 0 ? timed_ms() / calls()
                     : std::reduce(costs.begin(), costs.end()) / static_cast<double>(costs.size());
}

Orders orders_of(const Subjects& subjects) {
  Orders orders;
  for (const Subject* subject : subjects) orders.push_back({subject->name, subject->dose});
  return orders;
}

Strings names_of(const Subjects& subjects) {
  Strings names;
  for (const Subject* subject : subjects) names.push_back(subject->name);
  return names;
}

void note_figures(const Traces& traces, const Subjects& subjects, Side side,
                  PerSide<Readings> Subject::*list) {
  for (Subject* subject : subjects) {
    const auto trace = traces.find(subject->name);
    if (trace != traces.end() && trace->second.cost() > 0)
      (subject->*list)[side].push_back(trace->second.cost());
  }
}

void tune(const Tuning& tuning, std::span<Subject> subjects) {
  Subjects open;
  for (auto& subject : subjects) {
    subject.dose.reading_ms =
        std::max(tuning.manner.reading_ms, subject.cpus > 1 ? kLeastParallelReadingMs : 0);
    if (tuning.manner.ignores_wall_time && !subject.is_as_written) size_by_steps(tuning, subject);
    if (subject.is_out_of_time || subject.is_mostly_untimed) tuning.bench.leave_out(subject.name);
    if (!subject.is_out_of_time) open.push_back(&subject);
  }
  run_whole_suite(tuning, open);
  size_for_running_alone(tuning, open);
  find_warm_ups(tuning, open);
  open = those_that(open, [](const Subject& one) { return one.has_figure && !one.is_out_of_time; });
  // One side alone gives no verdict, which a wrong figure could spoil.
  if (tuning.sides.size() > 1) reconcile(tuning, open);
}

}  // namespace benchpair::tuning
