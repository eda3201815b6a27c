#pragma once

// Which metrics a report lists, in what order, and under what names.

#include <functional>

#include "common/judge/result.hpp"

namespace benchpair::report {

/// Makes untrusted text safe for one report format.
using Inert = std::function<std::string(std::string_view)>;

/// In the order in which a reader needs them.
enum class Rank {
  kRegression,
  /// Its whole interval is beyond the threshold, though its protocol gives no verdict.
  kSurelyWorse,
  kDoubt,
  /// Surely better, and by more than the threshold as far as can be estimated.
  kImprovement,
  /// As large and sure a change, either way, in what is not gated.
  kMoved,
  kPass,
  /// It passes as its benchmark touches nothing that differs, and looks no slower.
  kNotReached,
  kNotGated,
  /// Only the details have it.
  kAside
};

struct Row {
  const ScenarioResult* scenario;
  const Endpoint* endpoint;
  Rank rank;
  /// Untrusted: in a table, and in a sentence.
  std::string name;
  std::string subject;
};

/// By rank, and the largest change first. A figure with nothing to show its noise has no row.
[[nodiscard]] std::vector<Row> rows_of(const Analysis& analysis);
/// Named by their metrics alone.
[[nodiscard]] std::vector<Row> rows_of(const ScenarioResult& scenario);

struct Listing {
  /// "200 benchmarks: 2 regressed, 198 passed."; empty where the rows say as much.
  std::string counts;
  /// Untrusted: what the rows' names began with, and now lack.
  std::string prefix;
  std::vector<Row> rows;
  /// "Not listed: 12 undecided."; empty if all that the counts do not explain are.
  std::string rest;
  /// The rows are not all held to one threshold, so each must give its own.
  bool has_several_bars = false;
};
/// The rows that a reader should see before any details.
[[nodiscard]] Listing listing_of(const Analysis& analysis);

/// "2 regressed, 198 passed", of those that are gated.
[[nodiscard]] std::string counts_of(const std::vector<Row>& rows);
/// Whether there are too many to read one by one.
[[nodiscard]] bool is_crowd(const std::vector<Row>& rows);

/// "regression", "cannot tell", "improvement" and so on.
[[nodiscard]] std::string outcome(const Row& row);
/// The verdict whose colour and shape it takes.
[[nodiscard]] Verdict appearance_of(Rank rank);
/// What is known, why it has its verdict, and what to try; often empty.
[[nodiscard]] std::string comment_on(const Row& row);

/// Untrusted: the command that all others were compared with, as in `bench-run A B C`; or empty.
[[nodiscard]] std::string common_base(const Analysis& analysis);

}  // namespace benchpair::report
