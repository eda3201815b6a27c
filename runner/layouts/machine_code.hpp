#pragma once

#include <optional>

#include "common/files/files.hpp"
#include "common/support/text.hpp"

namespace benchpair {

/// Tells a binary from others after it was copied, stripped or installed.
struct Fingerprint {
  /// SHA-256 of the code; and of the code and the data, which may hold the time of the build.
  std::string code;
  std::string whole;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the comparison with zero in it.
  auto operator<=>(const Fingerprint&) const = default;
};

/// Nothing unless it is an executable or a shared library.
[[nodiscard]] std::optional<Fingerprint> fingerprint_of(const fs::path& file);

/// Bytes of code: those that could be followed through several links of one binary, and those of
/// them that lie at more than one offset in a cache line.
struct Movement {
  double followed = 0;
  double moved = 0;
};

[[nodiscard]] Movement movement_between(std::span<const fs::path> links);

}  // namespace benchpair
