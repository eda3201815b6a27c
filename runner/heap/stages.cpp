#include "runner/heap/stages.hpp"

#include <algorithm>
#include <cmath>
#include <list>

#include "common/analysis/heap.hpp"
#include "common/protocols/heap.hpp"
#include "common/support/inert.hpp"
#include "common/support/log.hpp"
#include "runner/explain/stack_table.hpp"
#include "runner/heap/counter.hpp"
#include "runner/process/interrupt.hpp"
#include "runner/sampling/collector.hpp"
#include "runner/sampling/progress.hpp"

namespace benchpair {
namespace {

void add_counts(heap::Counter& counter, HeapSeries& series, Ledger& ledger) {
  constexpr std::size_t kNumbersInAPair = 20;
  PerSide<HeapCount> pair;
  const Side first = first_at(series.counts.head.size());
  for (const Side side : {first, other(first)}) pair[side] = counter.count(side);
  ledger.admit(0, kHeapFigures.size(), kNumbersInAPair);
  for (const Side side : kSides) series.counts[side].push_back(pair[side]);
}

/// Whether a gated figure has too few pairs; or else, with `is_thorough`, no verdict yet.
bool wants_more(const HeapGates& gates, const HeapSeries& series, bool is_thorough) {
  const std::size_t pairs = series.counts.head.size();
  const auto is_open = [&](const Estimate& estimate) {
    return estimate.gated && (pairs < gates.fewest_pairs(estimate) ||
                              (is_thorough && position_of(estimate) == Position::kEitherSide));
  };
  return pairs == 0 ||
         (pairs < kMostHeapPairs && std::ranges::any_of(gates.estimates(series), is_open));
}

void count_gated(const HeapGates& gates, ProcessSampler& sampler, Scenario& record,
                 Ledger& ledger) {
  const auto* rules = std::get_if<SequentialRules>(&record.decision.rules);
  const double budget = (rules != nullptr ? *rules : SequentialRules()).budget_seconds;
  const auto began = Clock::now();
  Progress progress(record.name, "counting the heap of");
  std::size_t pairs = 0;
  std::deque<heap::Counter> counters;
  for (const auto& [subject, figures] : gates.subjects()) {
    heap::Counter& counter = counters.emplace_back(sampler, record.metrics[subject]);
    HeapSeries& series = record.heap.emplace_back(HeapSeries{subject});
    while (wants_more(gates, series, false)) {
      add_counts(counter, series, ledger);
      for (const HeapFigure figure : figures) {
        if (const std::string why = why_not_counted(counter.counters(), figure); !why.empty())
          throw RunError("{}", why);
      }
      const auto left = static_cast<double>(gates.subjects().size() - counters.size() + 1);
      progress.update(++pairs, seconds_since(began) * left / static_cast<double>(counters.size()));
    }
    ledger.save_if_due();
  }
  for (bool goes_on = true; std::exchange(goes_on, false);) {
    for (std::size_t i = 0; i < counters.size() && seconds_since(began) < budget; ++i) {
      if (!wants_more(gates, record.heap[i], true)) continue;
      add_counts(counters[i], record.heap[i], ledger);
      progress.update(++pairs, budget - seconds_since(began), goes_on = true);
    }
  }
}

void add_heap_profile(heap::Counter& counter, const HeapSeries& series, HeapFigure figure,
                      Scenario& record, Ledger& ledger) {
  constexpr std::size_t kMostRuns = 8;
  constexpr double kSeconds = 30;
  constexpr double kLargestCount = 1e12;
  // Counts are whole, and one call may make a fraction of an allocation.
  const bool is_huge = series.counts.head.front().figure(figure) > kLargestCount / 1000;
  Profile profile{.metric = series.metric, .calls = is_huge ? 1U : 100U, .figure = figure};
  profiling::StackTable stacks(profile);
  const auto began = Clock::now();
  const auto is_done = [&] {
    const std::size_t runs = profile.head.size();
    return runs == kMostRuns || (runs >= 2 && !explain(profile).functions.empty()) ||
           (runs >= 4 && seconds_since(began) > kSeconds);
  };
  while (!is_done()) {
    for (const Side side : kSides) {
      std::map<std::size_t, double> sums;
      for (const auto& [stack, each] : counter.tally(side, figure)) {
        const double count = std::round(each * static_cast<double>(profile.calls));
        if (count > 0 && !stack.empty()) sums[stacks.index_of(stack)] += count;
      }
      StackCounts& run = (side == Side::kBase ? profile.base : profile.head).emplace_back();
      for (const auto& [stack, sum] : sums) {
        run.stacks.push_back(stack);
        run.counts.push_back(static_cast<std::uint64_t>(std::min(sum, kLargestCount)));
      }
    }
  }
  ledger.admit(0, 0, profiling::numbers_in(profile));
  record.profiles.push_back(profile);
}

/// The work, and the figure to name for it; none for the one that rose, if any.
using Wanted = std::vector<std::pair<std::size_t, std::optional<HeapFigure>>>;

Wanted wanted_by(Explain when, const ScenarioResult& result, const Scenario& record) {
  std::vector<const Endpoint*> worse;
  Wanted beside_times;
  const auto subjects = heap_subjects(record);
  for (const auto& endpoint : result.endpoints) {
    if (endpoint.heap && endpoint.gated && (endpoint.is_surely_worse() || when == Explain::kAlways))
      worse.push_back(&endpoint);
    const bool is_profiled =
        std::ranges::count(record.profiles, endpoint.metric, &Profile::metric) > 0;
    if (!endpoint.heap && endpoint.is_surely_worse() && is_profiled && subjects[endpoint.metric])
      beside_times.emplace_back(*subjects[endpoint.metric], std::nullopt);
  }
  std::ranges::stable_sort(worse, std::greater{},
                           [](const Endpoint* one) { return one->estimate.value_or(HUGE_VAL); });
  Wanted wanted;
  const auto add = [&](const Wanted::value_type& one, std::size_t most) {
    if (wanted.size() < most && std::ranges::count(wanted, one) == 0) wanted.push_back(one);
  };
  for (const Endpoint* endpoint : worse) add({endpoint->metric, endpoint->heap}, kMostProfiles);
  for (const auto& one : beside_times) add(one, 2 * kMostProfiles);
  return wanted;
}

void explain_one(std::size_t subject, std::optional<HeapFigure> figure, ProcessSampler& sampler,
                 Scenario& record, Ledger& ledger) {
  heap::Counter counter(sampler, record.metrics[subject]);
  // It also tells the counter how many stacks there are to be taken.
  HeapSeries fresh{subject};
  add_counts(counter, fresh, ledger);
  auto series = std::ranges::find(record.heap, subject, &HeapSeries::metric);
  if (series == record.heap.end()) {
    if (rise_in(fresh)) add_counts(counter, fresh, ledger);
    series = record.heap.insert(series, fresh);
  }
  if (const auto rise = rise_in(*series); rise && !figure) figure = rise->figure;
  const auto is_the_same = [&](const Profile& one) {
    return one.metric == subject && one.figure == figure;
  };
  if (!figure || std::ranges::any_of(record.profiles, is_the_same)) return;
  const Metric& metric = record.metrics[subject];
  const std::string workload = metric.quantity == "wall" ? "" : metric.name + " ";
  const Progress progress(record.name + ", " + workload + std::string(name_of(*figure)),
                          "finding who allocates in");
  add_heap_profile(counter, *series, *figure, record, ledger);
}

/// Returns the first line of what went wrong.
template <typename Work>
std::string failure_of(Work work) {
  try {
    work();
    return "";
  } catch (const process::Interrupted&) {
    throw;
  } catch (const std::runtime_error& error) {
    return split(error.what(), "\n").at(0);
  }
}

}  // namespace

void count_heap(ProcessSampler& sampler, Scenario& record, Ledger& ledger) {
  const HeapGates gates(record);
  if (gates.subjects().empty() || !record.failure.empty()) return;
  const std::string failure = failure_of([&] { count_gated(gates, sampler, record, ledger); });
  if (failure.empty()) return;
  record.failure = "the heap cannot be counted: " + failure;
  log::error(fmt::format("scenario {}: {}", quote(record.name), record.failure));
}

void explain_heap(Explain when, const ScenarioResult& result, ProcessSampler& sampler,
                  Scenario& record, Ledger& ledger) {
  if (when == Explain::kNever || result.verdict() == Verdict::kFailure ||
      traits_of(record.measure).counters == Counters::kNone)
    return;
  for (const auto& one : wanted_by(when, result, record)) {
    const std::string failure =
        failure_of([&] { explain_one(one.first, one.second, sampler, record, ledger); });
    if (failure.empty()) continue;
    // Nobody has asked for what only goes with a time.
    (one.second ? record.notes : record.method)
        .push_back("who allocates was not found: " + failure);
    return;
  }
}

}  // namespace benchpair
