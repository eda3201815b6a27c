#pragma once

#include "publisher/judgement.hpp"
#include "publisher/verify.hpp"

namespace benchpair {

/// In characters: the most that GitHub takes.
inline constexpr std::size_t kLongestDescription = 140;

struct CommitStatus {
  /// "success", "failure" or "error".
  std::string state;
  /// Our own words alone.
  std::string description;
};

/// With `noise_passes`, a result that is inconclusive from noise alone is a success.
[[nodiscard]] CommitStatus status_of(const Analysis& whole, const Revisions& revisions,
                                     bool noise_passes);

}  // namespace benchpair
