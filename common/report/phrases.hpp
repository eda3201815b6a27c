#pragma once

// The wording that all report formats share. Only `plain`, `label` and `title` return untrusted
// text.

#include "common/analysis/result.hpp"

namespace benchpair::report {

/// "41.20 ms", "5.0 MiB"; a bare number for a unit that we do not know.
[[nodiscard]] std::string amount(double value, std::string_view unit);
/// "41.2 ms", "5 MiB": without trailing zeros, for an axis.
[[nodiscard]] std::string short_amount(double value, std::string_view unit);
/// A side's median, or a dash.
[[nodiscard]] std::string typical(const Endpoint& endpoint, Side side);
/// "median / p95, mean ± SD" of one side.
[[nodiscard]] std::string spread(const Endpoint& endpoint, Side side);
/// "21% slower [17%, 25%]", "n^1.0 to n^2.0, ...", "×2.03 per doubling [...]".
[[nodiscard]] std::string change(const Endpoint& endpoint);
/// The verdict of a gated row, "stable" or "unstable" under `trials`, or nothing.
[[nodiscard]] std::string outcome(const Endpoint& endpoint);
/// "blocks, 20 consecutive pairs".
[[nodiscard]] std::string method(const ScenarioResult& scenario);
/// "1 of 3 scenarios got worse by more than the threshold".
[[nodiscard]] std::string conclusion(const Analysis& analysis);
/// The scenario's notes, and its other findings as notes.
[[nodiscard]] std::vector<Note> remarks(const ScenarioResult& scenario);

[[nodiscard]] std::string plain(const Note& note);
/// The endpoint's name, with its unit where `amount` leaves that out.
[[nodiscard]] std::string label(const Endpoint& endpoint);
[[nodiscard]] std::string title(const ScenarioResult& scenario);

struct Rows {
  std::vector<const Endpoint*> leading;
  std::vector<const Endpoint*> folded;
};
/// All endpoints in order; but of a long list, only those that changed lead, the worst first.
[[nodiscard]] Rows rows_of(const ScenarioResult& scenario);

}  // namespace benchpair::report
