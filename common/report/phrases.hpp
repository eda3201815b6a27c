#pragma once

// The notes and names that all report formats share.

#include "common/analysis/result.hpp"

namespace benchpair::report {

/// "blocks, 20 consecutive pairs".
[[nodiscard]] std::string method(const ScenarioResult& scenario);

/// The scenario's failure, its notes, and its other findings as notes.
[[nodiscard]] std::vector<Note> remarks(const ScenarioResult& scenario);

struct Remark {
  /// "failed", "note" or "warning".
  std::string_view heading;
  /// Untrusted. Empty if it is about the whole run, or about every scenario.
  std::string scenario;
  Note note;
};
/// Those that a reader can act on, with the failures first; or else all the others.
[[nodiscard]] std::vector<Remark> remarks(const Analysis& analysis, bool for_details);

/// Wall time beside lockstep, from so few consecutive pairs that it has no interval.
[[nodiscard]] bool is_lone_check(const Endpoint& endpoint);

// These return untrusted text.

[[nodiscard]] std::string plain(const Note& note);
/// The endpoint's name, with its unit where `amount` leaves that out.
[[nodiscard]] std::string label(const Endpoint& endpoint);
[[nodiscard]] std::string title(const ScenarioResult& scenario);

}  // namespace benchpair::report
