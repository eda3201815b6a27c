#pragma once

#include <map>
#include <set>

#include "common/artifact/reach.hpp"

namespace benchpair::reach {

/// Indexes into `Changes`.
using Touched = std::set<std::size_t>;

/// All that has been found to differ, each name once.
class Changes {
 public:
  std::size_t add(const std::string& name, bool is_function = false);
  /// As much of it as an artifact needs, for parts that touched those. `by_any` is also of the
  /// benchmarks that the budget had no room for.
  [[nodiscard]] Reach record(const std::vector<std::optional<Touched>>& parts,
                             const Touched& by_any = {}) const;

 private:
  std::vector<Change> all_;
  std::map<std::string, std::size_t> indexes_;
};

/// What one process touched.
struct Contacts {
  /// That which no one benchmark can be charged with counts for all.
  Touched of_all;
  std::map<std::string, Touched> by_benchmark;
  /// Those that did something that could not be followed.
  std::set<std::string> unknown;
};

}  // namespace benchpair::reach
