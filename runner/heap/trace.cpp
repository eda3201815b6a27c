#include "runner/heap/trace.hpp"

#include <algorithm>
#include <cmath>

namespace benchpair::heap {
namespace {

using Windows = std::vector<Window>;

/// One thread's readings of one clock.
class ClockReads {
 public:
  explicit ClockReads(std::span<const Mark> marks) : marks_(marks) {}

  void add(std::size_t mark) { places_.push_back(mark); }
  [[nodiscard]] std::size_t size() const { return places_.size(); }
  [[nodiscard]] std::size_t last_mark() const { return places_.back(); }
  [[nodiscard]] Window window(std::size_t from, std::size_t to) const {
    return {places_[from], places_[to]};
  }

  /// Where it starts and stops by turns: the first of the reads up to `end` that add up to the
  /// time.
  [[nodiscard]] std::optional<std::size_t> start_of_turns(std::size_t end, double ms) const {
    double sum = 0;
    for (std::size_t stop = end + 2; stop > 2 && sum < ms;) {
      stop -= 2;
      sum += between(stop - 1, stop);
      if (is_same_time(sum, ms)) return stop - 1;
    }
    return std::nullopt;
  }

  /// The latest read that is at least so long before `end`.
  [[nodiscard]] std::optional<std::size_t> start_before(std::size_t end, double ms) const {
    for (std::size_t start = end; start-- > 0;) {
      if (between(start, end) >= ms || is_same_time(between(start, end), ms)) return start;
    }
    return std::nullopt;
  }

  [[nodiscard]] double between(std::size_t from, std::size_t to) const {
    return static_cast<double>(marks_[places_[to]].nanoseconds -
                               marks_[places_[from]].nanoseconds) /
           1e6;
  }

  /// A clock that is read as seconds since the boot has lost a nanosecond after some weeks.
  static bool is_same_time(double one, double other) {
    return std::abs(one - other) <= 2.5e-6 + 1e-9 * other;
  }

 private:
  std::span<const Mark> marks_;
  std::vector<std::size_t> places_;
};

/// A harness reads its clock a few times more, while it reports.
constexpr std::size_t kMostLaterReads = 200;

Windows windows_by_turns(const ClockReads& reads, std::span<const Stretch> readings) {
  constexpr std::size_t kMostReadsBetween = 6;
  // Many short gaps add up to any time now and then, so one gap of that length comes first.
  for (std::size_t later = 0; later + 1 < std::min(reads.size(), kMostLaterReads); ++later) {
    const std::size_t end = reads.size() - 1 - later;
    if (ClockReads::is_same_time(reads.between(end - 1, end), readings.back().ms))
      return {reads.window(end - 1, end)};
  }
  for (std::size_t later = 0; later < std::min(reads.size(), kMostLaterReads); ++later) {
    const std::size_t end = reads.size() - 1 - later;
    const auto start = reads.start_of_turns(end, readings.back().ms);
    if (!start) continue;
    // Nor do they add up to two times in a row.
    bool is_sure = readings.size() == 1;
    for (std::size_t gap = 1; !is_sure && gap <= std::min(*start, kMostReadsBetween); ++gap)
      is_sure = reads.start_of_turns(*start - gap, readings[readings.size() - 2].ms).has_value();
    Windows windows;
    for (std::size_t from = *start; is_sure && from < end; from += 2)
      windows.push_back(reads.window(from, from + 1));
    if (is_sure) return windows;
  }
  return {};
}

/// For a benchmark that reads the clock itself.
Windows one_window(const ClockReads& reads, double ms, bool is_rough) {
  for (std::size_t later = 0; later < std::min(reads.size(), kMostLaterReads); ++later) {
    const std::size_t end = reads.size() - 1 - later;
    const auto start = reads.start_before(end, is_rough ? 0.999 * ms : ms);
    if (start && (is_rough || ClockReads::is_same_time(reads.between(*start, end), ms)))
      return {reads.window(*start, end)};
  }
  return {};
}

/// From the first start to the last stop.
Windows window_of_threads(std::span<const ClockReads> threads, double ms) {
  Window all{SIZE_MAX, 0};
  double sum = 0;
  for (const ClockReads& reads : threads) {
    if (reads.size() < 2) return {};
    const Window own = reads.window(reads.size() - 2, reads.size() - 1);
    all = {std::min(all.begin, own.begin), std::max(all.end, own.end)};
    sum += reads.between(reads.size() - 2, reads.size() - 1);
  }
  // A clock of the whole process is counted once, and not for each thread.
  const bool fits = ClockReads::is_same_time(sum, ms) ||
                    ClockReads::is_same_time(sum / static_cast<double>(threads.size()), ms);
  return fits ? Windows{all} : Windows{};
}

std::optional<std::size_t> mark_at(std::span<const Mark> marks, Clock::time_point time) {
  const auto found = std::ranges::find(
      marks, std::chrono::nanoseconds(time.time_since_epoch()).count(), &Mark::nanoseconds);
  return found != marks.end() ? std::optional(static_cast<std::size_t>(found - marks.begin()))
                              : std::nullopt;
}

std::int64_t peak_in(const Trace& trace, const Window& window) {
  const Mark& first = trace.marks[window.begin];
  std::int64_t peak = first.live;
  for (std::size_t i = window.begin + 1; i <= window.end; ++i) {
    if (trace.marks[i].process == first.process) peak = std::max(peak, trace.marks[i].recent_peak);
  }
  return peak - first.live;
}

using ByNumber = std::map<std::uint32_t, double>;

void add_events(const Trace& trace, std::int64_t begin, std::int64_t end, HeapFigure figure,
                std::uint32_t process, ByNumber& sums) {
  const auto place = [&](std::int64_t number) {
    return trace.events.begin() +
           std::clamp<std::int64_t>(number - trace.first_event, 0, std::ssize(trace.events));
  };
  const auto worth = [&](const Event& event) -> std::int64_t {
    const std::int64_t weight =
        event.stack == 0 ? 0 : weight_of(std::abs(event.size), trace.stride);
    if (figure == HeapFigure::kPeak) return event.process == process ? weight * event.size : 0;
    if (event.size < 0) return 0;
    return figure == HeapFigure::kAllocations ? weight : weight * event.size;
  };
  auto last = place(end);
  if (figure == HeapFigure::kPeak) {
    std::int64_t live = 0;
    std::int64_t peak = 0;
    last = place(begin);
    for (auto event = last; event != place(end); ++event) {
      if ((live += worth(*event)) <= peak) continue;
      peak = live;
      last = event + 1;
    }
  }
  for (const Event& event : std::span(place(begin), last))
    sums[event.stack] += static_cast<double>(worth(event));
}

Tally named(const Trace& trace, const ByNumber& sums) {
  Tally tally;
  for (const auto& [stack, sum] : sums) {
    if (sum > 0) tally[trace.stack_of(stack)] += sum;
  }
  return tally;
}

}  // namespace

TimedPart find_timed_part(std::span<const Mark> marks, const Exercise& exercise) {
  const auto begin = exercise.window ? mark_at(marks, exercise.window->first) : std::nullopt;
  const auto end = exercise.window ? mark_at(marks, exercise.window->second) : std::nullopt;
  std::map<std::pair<std::uint32_t, std::uint64_t>, ClockReads> by_thread;
  const std::size_t first = begin.value_or(0);
  const std::size_t last = end.value_or(marks.size());
  for (std::size_t i = first; i < last; ++i) {
    if (marks[i].is_cpu_clock == exercise.is_by_cpu_clock)
      by_thread.try_emplace({marks[i].process, marks[i].thread}, marks).first->second.add(i);
  }
  std::vector<ClockReads> threads;
  for (auto& [thread, reads] : by_thread) threads.push_back(std::move(reads));
  std::ranges::sort(threads, std::greater{}, &ClockReads::last_mark);

  const auto [ms, calls] = exercise.readings.back();
  if (exercise.threads > 1)
    return {
        window_of_threads(std::span(threads).first(std::min(exercise.threads, threads.size())), ms),
        calls};
  for (const ClockReads& reads : threads) {
    Windows windows = exercise.is_rough ? Windows() : windows_by_turns(reads, exercise.readings);
    if (windows.empty()) windows = one_window(reads, ms, exercise.is_rough);
    if (!windows.empty()) return {windows, calls};
  }
  if (!begin || !end) return {};
  TimedPart whole{{{first, last}}, 0};
  for (const auto& reading : exercise.readings) whole.calls += reading.calls;
  return whole;
}

HeapRun totals_of(const Trace& trace, const TimedPart& part) {
  std::int64_t allocations = 0;
  std::int64_t allocated = 0;
  std::int64_t peak = 0;
  for (const Window& window : part.windows) {
    allocations += trace.marks[window.end].allocations - trace.marks[window.begin].allocations;
    allocated += trace.marks[window.end].allocated - trace.marks[window.begin].allocated;
    peak = std::max(peak, peak_in(trace, window));
  }
  return {part.calls, {allocations, std::max<std::int64_t>(allocated, 0), peak}};
}

Tally tally_of(const Trace& trace, const TimedPart& part, HeapFigure figure) {
  Windows windows = part.windows;
  if (figure == HeapFigure::kPeak)
    windows = {
        std::ranges::max(windows, {}, [&](const Window& one) { return peak_in(trace, one); })};
  ByNumber sums;
  for (const auto& [begin, end] : windows)
    add_events(trace, trace.marks[begin].events, trace.marks[end].events, figure,
               trace.marks[begin].process, sums);
  return named(trace, sums);
}

Tally tally_between(const Trace& trace, std::int64_t begin, std::int64_t end, HeapFigure figure,
                    std::uint32_t process) {
  ByNumber sums;
  add_events(trace, begin, end, figure, process, sums);
  return named(trace, sums);
}

}  // namespace benchpair::heap
