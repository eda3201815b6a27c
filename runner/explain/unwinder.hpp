#pragma once

#include <memory>

#include "runner/explain/stack_log.hpp"

struct Dwfl;

namespace benchpair::profiling {

/// Walks the stacks of one traced process by its unwind tables, so it needs no frame pointers.
class Unwinder {
 public:
  explicit Unwinder(pid_t process) : process_(process) {}

  /// The thread must be stopped.
  [[nodiscard]] std::vector<Address> stack_of(pid_t thread);

 private:
  void read_maps(pid_t thread);
  [[nodiscard]] std::vector<Address> walk(pid_t thread) const;

  pid_t process_;
  std::shared_ptr<Dwfl> modules_;
  /// Stacks that led outside every known file, and how many make us look for new files.
  std::size_t misses_ = 0;
  std::size_t patience_ = 0;
};

}  // namespace benchpair::profiling
