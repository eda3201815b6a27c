#pragma once

// What a scenario's benchmarks were seen to touch, of all that differs between the sides.

#include <optional>

#include "common/support/text.hpp"

namespace benchpair {

struct Change {
  std::string name;
  /// It is a function of the head's own code, and not a file, a library's function or the like.
  bool is_function = false;
};

struct Reach {
  std::vector<Change> changes;
  /// By part: indexes into those; none where it could not be observed. A change that an earlier
  /// part has is repeated only as far as it takes to show that this one is reached.
  std::vector<std::optional<std::vector<std::size_t>>> touched;
  /// In the view of other layouts, where a part is only because it needs a full measurement.
  bool is_past_spot_checks = false;
};

}  // namespace benchpair
