#include "runner/tuning/tuning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

namespace benchpair::tuning {
namespace {

/// Threads take a moment to wake, and to find their CPUs.
constexpr double kLeastParallelReadingMs = 50;

void run_whole_suite(const Tuning& tuning, const Subjects& subjects) {
  const Subjects in_suite =
      those(subjects, [](const Subject& one) { return !one.is_mostly_untimed; });
  PerSide<Traces> traces;
  for (const Side side : tuning.sides) {
    Strings in_order;
    Orders alone;
    for (const Subject* subject : in_suite) {
      if (subject->is_independent && !tuning.manner.shares_processes) {
        alone.push_back({subject->name, {.reading_ms = tuning.manner.own_run_ms}});
      } else {
        in_order.push_back(subject->name);
      }
    }
    traces[side] = tuning.bench.run_own_way(side, alone);
    traces[side].merge(tuning.bench.run_suite(side, in_order, tuning.manner.own_run_ms));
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

Subjects after_plain_tests(const Tuning& tuning, const Subjects& subjects,
                           std::span<const Subject> all) {
  std::set<std::string_view> benchmarks;
  for (const Subject& subject : all) benchmarks.insert(subject.name);
  return those(subjects, [&](const Subject& one) {
    return !one.is_as_written &&
           std::ranges::any_of(tuning.bench.before(one.name),
                               [&](const std::string& name) { return !benchmarks.contains(name); });
  });
}

/// A plain test may have made a call far cheaper in the suite than it is without.
void size_for_running_alone(const Tuning& tuning, const Subjects& after_tests) {
  Orders orders;
  for (const Subject* subject : after_tests)
    orders.push_back({subject->name, {.reading_ms = subject->dose.reading_ms}});
  for (const Side side : tuning.sides) {
    Traces traces = tuning.bench.run_own_way(side, orders);
    for (Subject* subject : after_tests) shorten_for(traces[subject->name].cost(), *subject);
  }
}

void begin_in_full(const Tuning& tuning, Subject& subject) {
  subject.dose = {.reading_ms = reading_ms_of(tuning.manner, subject),
                  .is_parallel = subject.dose.is_parallel,
                  .on_all_cpus = subject.dose.on_all_cpus};
  subject.ours = {};
  subject.most_iterations = Subject().most_iterations;
  if (tuning.manner.ignores_wall_time && !subject.is_as_written) size_by_steps(tuning, subject);
  if (subject.is_out_of_time || subject.is_mostly_untimed) tuning.bench.leave_out(subject.name);
}

/// Where most of the suite is only passed through, it is run briefly to see who needs it.
void spare_the_suite(const Tuning& tuning, const Subjects& open, std::span<const Subject> all) {
  // In a shared process, the earlier benchmarks always run.
  const Subjects followers =
      tuning.manner.shares_processes ? after_plain_tests(tuning, open, all) : open;
  const Subjects doubtful = those(followers, [&](const Subject& one) {
    return !one.is_independent && !one.is_mostly_untimed && !one.is_out_of_time &&
           !tuning.bench.before(one.name).empty();
  });
  find_independents(tuning, doubtful);
  for (Subject* subject : doubtful) {
    if (subject->dose.is_brief && !subject->is_independent) begin_in_full(tuning, *subject);
  }
}

}  // namespace

double reading_ms_of(const Manner& manner, const Subject& subject) {
  return std::max(manner.reading_ms, subject.cpus > 1 ? kLeastParallelReadingMs : 0);
}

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

Order in_own_way(const Manner& manner, const Subject& subject, double stretch) {
  const double ms = subject.is_mostly_untimed
                        ? subject.dose.reading_ms
                        : stretch * std::max({manner.own_run_ms, 2 * subject.dose.reading_ms,
                                              2 * subject.cold_ms});
  return {subject.name, {.reading_ms = ms, .context = subject.dose.context}};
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

Subjects rough_out(const Tuning& tuning, std::span<Subject> subjects) {
  Subjects open;
  for (auto& subject : subjects) {
    if (subject.is_elsewhere) continue;
    tuning.tell(fmt::format("sizing benchmarks, {} to go", subjects.size() - open.size()));
    if (!subject.dose.is_brief) begin_in_full(tuning, subject);
    open.push_back(&subject);
  }
  if (std::ranges::any_of(subjects, [](const Subject& one) { return one.dose.is_brief; }))
    spare_the_suite(tuning, open, subjects);
  open = those(open, [](const Subject& one) { return !one.dose.is_brief && !one.is_out_of_time; });
  tuning.tell("running the suite in its harness's own way");
  run_whole_suite(tuning, open);
  size_for_running_alone(tuning, after_plain_tests(tuning, open, subjects));
  for (Subject* subject : open) subject->is_rough = true;
  return open;
}

void refine(const Tuning& tuning, const Subjects& subjects) {
  constexpr double kLeastPatienceSeconds = 10;
  const double began = tuning.seconds();
  find_warm_ups(tuning, subjects);
  const Subjects open =
      those(subjects, [](const Subject& one) { return one.has_figure && !one.is_out_of_time; });
  // One side alone gives no verdict, which a wrong figure could spoil.
  if (tuning.sides.size() > 1)
    reconcile(tuning, open, kLeastPatienceSeconds + 2 * (tuning.seconds() - began));
  for (Subject* subject : subjects) subject->is_rough = subject->is_out_of_time;
}

}  // namespace benchpair::tuning
