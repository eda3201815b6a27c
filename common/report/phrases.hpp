#pragma once

// The notes and names that all report formats share.

#include "common/judge/result.hpp"
#include "common/report/note.hpp"

namespace benchpair::report {

/// "blocks, 20 consecutive pairs".
[[nodiscard]] std::string method(const ScenarioResult& scenario);

/// Whether half of its parts, at least, ran in lockstep; and why they did, or did not.
[[nodiscard]] bool is_in_lockstep(const ScenarioResult& scenario);
[[nodiscard]] std::string pairing_reason(const ScenarioResult& scenario);
/// The names of the benchmarks that were not compared, by reason.
[[nodiscard]] std::map<std::string, Strings> unmatched(const ScenarioFacts& scenario);

/// Untrusted: the changed functions that no benchmark was seen to run.
[[nodiscard]] Strings unmeasured(const Analysis& analysis);

/// Untrusted: why the scenario, or the run as a whole, broke.
[[nodiscard]] Strings failures(const Findings& findings);
/// The runner's remarks, and the findings that are no failures.
[[nodiscard]] std::vector<Note> notes(const ScenarioResult& scenario);
[[nodiscard]] std::vector<Note> warnings(const Analysis& analysis);

/// The scenario's failure, its notes, and what else a reader may want to know.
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

/// The endpoint's name, with its unit where `amount` leaves that out.
[[nodiscard]] std::string label(const Endpoint& endpoint);
[[nodiscard]] std::string title(const ScenarioResult& scenario);

}  // namespace benchpair::report
