#pragma once

// The file in which the tracer hands its samples to bench-run.

#include <sys/types.h>

#include "common/artifact/profile.hpp"
#include "common/files/files.hpp"

namespace benchpair::profiling {

/// The time between two looks, and so what a count stands for.
inline constexpr std::int64_t kSampleNanoseconds = 500'000;

/// A place in a binary, whatever address that was loaded at.
struct Address {
  /// Empty for code that was generated at run time.
  std::string file;
  std::uint64_t offset = 0;
};

/// One look at one thread.
struct Moment {
  /// On the steady clock.
  std::int64_t nanoseconds = 0;
  pid_t process = 0;
  pid_t thread = 0;
  /// `kFunction` while it ran its own code.
  FunctionKind state = FunctionKind::kFunction;
  std::uint64_t count = 0;
  /// From the innermost out.
  std::vector<Address> addresses;
};

[[nodiscard]] std::string log_line(const Moment& moment);
/// A last line that was cut short is left out.
[[nodiscard]] std::vector<Moment> read_stack_log(const fs::path& log);

}  // namespace benchpair::profiling
