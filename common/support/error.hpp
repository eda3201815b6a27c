#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace benchpair {

/// The exit codes that all three executables share.
enum ExitCode : int {
  kExitPass = 0,
  kExitRegression = 1,
  kExitInconclusive = 2,
  kExitFailure = 3,
  kExitUsage = 64,
};

/// An error whose message is meant for the user, and which ends the program with `Code`.
template <ExitCode Code>
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// Bad usage, or an input that is invalid or refused.
using InputError = Error<kExitUsage>;
/// The benchmark, a correctness check or the infrastructure failed.
using RunError = Error<kExitFailure>;

}  // namespace benchpair
