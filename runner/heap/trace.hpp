#pragma once

// What the preloaded library, or our script in Node, has written down of one run.

#include <span>

#include "runner/heap/meter.hpp"
#include "runner/heap/preload/book.hpp"

namespace benchpair::heap {

struct Trace {
  std::vector<Mark> marks;
  /// The first is the one of that number.
  std::vector<Event> events;
  std::int64_t first_event = 0;
  std::int64_t stride = 1;
  /// The functions of a stack, by its number.
  std::function<Stack(std::uint32_t)> stack_of;
};

/// From one of a trace's marks to a later one.
struct Window {
  std::size_t begin = 0;
  std::size_t end = 0;
};

struct TimedPart {
  /// Several, where the harness stopped its clock in between.
  std::vector<Window> windows;
  double calls = 1;
};

/// The marks behind the harness's last reading: those whose distances add up to its very time. So
/// set-up and warm-up are left out with no help from the harness. Without windows if none do.
[[nodiscard]] TimedPart find_timed_part(std::span<const Mark> marks, const Exercise& exercise);

/// The peak is above the level at which its window begins.
[[nodiscard]] HeapRun totals_of(const Trace& trace, const TimedPart& part);
[[nodiscard]] Tally tally_of(const Trace& trace, const TimedPart& part, HeapFigure figure);
/// Of the events from one number up to another. A peak is that of one process.
[[nodiscard]] Tally tally_between(const Trace& trace, std::int64_t begin, std::int64_t end,
                                  HeapFigure figure, std::uint32_t process);

}  // namespace benchpair::heap
