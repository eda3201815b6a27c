#pragma once

// Which functions of two builds differ, in their instructions or in any data that those lead to.
// A call counts by the callee's name alone: whether that runs is for a breakpoint to tell.

#include "common/artifact/side.hpp"
#include "runner/reach/image.hpp"

namespace benchpair::reach {

struct ChangedFunction {
  std::string symbol;
  /// Where it is entered, in each side's file. None on a side that lacks it.
  PerSide<std::vector<std::uint64_t>> entrances;
};

struct CodeDifference {
  std::vector<ChangedFunction> functions;
  /// A variable differs that no function was seen to use, so any may.
  std::string stray_variable;
  /// Those that differ, and that other binaries may use.
  Strings offered_variables;
};

[[nodiscard]] CodeDifference difference_between(const Image& base, const Image& head);

}  // namespace benchpair::reach
