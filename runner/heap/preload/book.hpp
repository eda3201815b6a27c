#pragma once

// The file that all processes of a counted run map and write to. What is in it outlasts an exec,
// an _exit and a kill.

#include <array>
#include <cstddef>
#include <cstdint>

namespace benchpair::heap {

/// Names the folder that has the `book`, and the `stacks`. A line of those has a stack's number,
/// that of the stack which it continues, and its frames from the outermost in, between tabs. A
/// frame is "@OFFSET:FILE", or a name after + for the program's own and - for a library's.
inline constexpr const char* kFolderVariable = "BENCHPAIR_HEAP";

/// One process, up to its next exec.
struct Account {
  std::int64_t allocations;
  std::int64_t allocated;
  std::int64_t live;
  std::int64_t peak;
  /// Since its last mark.
  std::int64_t recent_peak;
  /// What it has taken from the kernel by itself, now and at most.
  std::int64_t mapped;
  std::int64_t most_mapped;
  std::array<char, 968> program;
};

/// The state at a reading of a clock, which is how a harness begins and ends a timed part.
struct Mark {
  std::int64_t nanoseconds;
  std::uint64_t thread;
  std::uint32_t process;
  bool is_cpu_clock;
  /// Of all processes.
  std::int64_t allocations;
  std::int64_t allocated;
  std::int64_t events;
  /// Of its own.
  std::int64_t live;
  std::int64_t recent_peak;
};

/// An allocation whose stack was taken; or, with a negative size, its release.
struct Event {
  std::int64_t size;
  std::uint32_t stack;
  std::uint32_t process;
};

/// It keeps the latest.
template <typename Item, std::size_t Size>
struct Ring {
  std::int64_t count;
  std::array<Item, Size> items;

  [[nodiscard]] Item& at(std::int64_t place) {
    return items[static_cast<std::size_t>(place) % Size];
  }
};

struct Book {
  bool wants_marks;
  /// One in so many allocations has its stack taken. Zero for none.
  std::int64_t stride;
  std::int64_t stacks;
  Ring<Account, 1U << 15U> processes;
  Ring<Mark, 1U << 20U> marks;
  Ring<Event, 1U << 23U> events;
};

/// How many allocations one that had its stack taken stands for. A large one always has.
[[nodiscard]] constexpr std::int64_t weight_of(std::int64_t size, std::int64_t stride) {
  return size >= 256 * stride ? 1 : stride;
}

}  // namespace benchpair::heap
