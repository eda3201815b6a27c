#pragma once

#include "runner/explain/runtime.hpp"

namespace benchpair::profiling {

/// Numbers the stacks of a profile, and keeps that within its limits.
class StackTable {
 public:
  explicit StackTable(Profile& profile) : profile_(profile) {}

  [[nodiscard]] std::size_t index_of(Stack stack);

 private:
  Profile& profile_;
  std::map<Function, std::size_t> functions_;
  std::map<Stack, std::size_t> stacks_;
};

/// About how many numbers the artifact spends on it.
[[nodiscard]] std::size_t numbers_in(const Profile& profile);

}  // namespace benchpair::profiling
