#pragma once

#include "common/report/headline.hpp"
#include "common/support/inert.hpp"

namespace benchpair {

/// In characters: the most that GitHub takes.
inline constexpr std::size_t kLongestDescription = 140;

struct CommitStatus {
  /// As the forge spells it.
  std::string state;
  /// Our own words alone.
  std::string description;

  [[nodiscard]] bool is_success() const { return state == name_of(Status::kSuccess); }
};

/// The judge's, with the words of the `acceptance` if that is what it rests on.
[[nodiscard]] inline CommitStatus status_of(const Analysis& analysis,
                                            const std::string& acceptance) {
  return {std::string(name_of(analysis.status)),
          analysis.is_accepted ? acceptance
                               : one_line(report::status_words(analysis), kLongestDescription - 1)};
}

}  // namespace benchpair
