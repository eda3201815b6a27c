#pragma once

// Stacks that were sampled on both sides after the verdict, to say where time or memory went.

#include <cstdint>

#include "common/artifact/heap.hpp"
#include "common/support/names.hpp"
#include "common/support/text.hpp"

namespace benchpair {

// What one profile may hold. The schema has the same numbers.
/// Of time, of the heap that went with those, and of the heap under a gate: so many of each.
inline constexpr std::size_t kMostProfiles = 3;
inline constexpr std::size_t kMostProfileRuns = 40;
inline constexpr std::size_t kMostFunctions = 8000;
inline constexpr std::size_t kMostStacks = 8000;
inline constexpr std::size_t kDeepestStack = 128;
inline constexpr std::size_t kLongestFunctionName = 500;

/// `kLibrary` is a language's runtime or standard library, which a change seldom touches. The last
/// two stand for no code, and end a stack.
enum class FunctionKind { kFunction, kLibrary, kKernel, kWaiting };
template <>
struct Names<FunctionKind> {
  static constexpr std::array kValues{"function", "library", "kernel", "waiting"};
};

struct Function {
  std::string name;
  FunctionKind kind = FunctionKind::kFunction;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the comparison with zero in it.
  auto operator<=>(const Function&) const = default;
};

/// One process of one side: how often each stack was seen in it.
struct StackCounts {
  /// Indexes into the profile's.
  std::vector<std::size_t> stacks;
  std::vector<std::uint64_t> counts;
};

struct Profile {
  /// Index of the metric whose work was run.
  std::size_t metric = 0;
  /// The time that a count stands for.
  double sample_ms = 0;
  /// How often each run did the work that the metric is the time of.
  std::uint64_t calls = 1;
  std::vector<Function> functions;
  /// Indexes into the functions, from the outermost in.
  std::vector<std::vector<std::size_t>> stacks;
  /// Equally many. The two at one place ran right after each other.
  std::vector<StackCounts> base;
  std::vector<StackCounts> head;
  /// Its counts are allocations or bytes, and stand for no time.
  std::optional<HeapFigure> figure;
};

}  // namespace benchpair
