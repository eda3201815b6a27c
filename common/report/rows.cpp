#include "common/report/rows.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "common/report/figures.hpp"
#include "common/report/names.hpp"
#include "common/report/phrases.hpp"
#include "common/report/reason.hpp"
#include "common/support/inert.hpp"

namespace benchpair::report {
namespace {

/// Of each rank, down to `kMoved`.
constexpr std::array<std::size_t, 5> kMostListed{20, 20, 6, 5, 3};
constexpr std::size_t kMostUnchanged = 8;
/// Where nothing is gated, the numbers are all that there is.
constexpr std::size_t kMostWithoutGates = 30;

/// What every command has, whether or not anybody asked for it.
std::string built_in_name(const Endpoint& endpoint) {
  static const std::map<std::string, std::string> names{
      {"wall", "wall time"}, {"cpu", "CPU time"}, {"rss", "peak memory"}};
  const auto found = names.find(endpoint.name);
  // A service's wall time has the quantity "time", as a benchmark has, which may be named "cpu".
  const bool is_ours = endpoint.quantity == endpoint.name || endpoint.name == "wall";
  return found != names.end() && is_ours ? found->second : "";
}

double size_of_change(const Endpoint& endpoint) {
  if (!endpoint.estimate) return endpoint.verdict() == Verdict::kRegression ? HUGE_VAL : 0;
  return endpoint.kind == Kind::kRatio ? std::abs(std::log(*endpoint.estimate)) : 0;
}

Rank rank_of_ungated(const ScenarioResult& scenario, const Endpoint& endpoint) {
  if (endpoint.doubt && scenario.verdict() == Verdict::kInconclusive) return Rank::kDoubt;
  const bool is_built_in = !built_in_name(endpoint).empty();
  // A gated row already tells of these.
  if (endpoint.size || (endpoint.measures == MetricKind::kTime &&
                        (is_built_in || endpoint.clock == MetricClock::kCpu)))
    return Rank::kAside;
  if (endpoint.reached == false) return Rank::kAside;
  if (has_moved(endpoint, scenario.decision.threshold)) return Rank::kMoved;
  return is_built_in ? Rank::kAside : Rank::kNotGated;
}

Rank rank_of(const ScenarioResult& scenario, const Endpoint& endpoint) {
  if (scenario.verdict() == Verdict::kReportOnly) return Rank::kNotGated;
  if (endpoint.is_surely_worse()) {
    return endpoint.counted == Ground::kBeyond ? Rank::kRegression : Rank::kSurelyWorse;
  }
  if (scenario.verdict() == Verdict::kFailure) return Rank::kAside;
  if (!endpoint.gated) return rank_of_ungated(scenario, endpoint);
  if (endpoint.counted > Ground::kWithin) return Rank::kDoubt;
  if (endpoint.reached == false) return Rank::kNotReached;
  return has_improved(endpoint) ? Rank::kImprovement : Rank::kPass;
}

void sort_rows(std::vector<Row>& rows) {
  std::ranges::stable_sort(rows, {}, [](const Row& row) {
    return std::pair(row.rank, row.rank < Rank::kPass ? -size_of_change(*row.endpoint) : 0);
  });
}

std::string counts_text(const std::map<Rank, std::size_t>& counts) {
  constexpr std::array kWords{
      "regressed", "surely worse", "undecided", "improved", "changed but not gated",
      "passed",    "not reached",  "not gated"};
  Strings parts;
  for (const auto& [rank, count] : counts)
    parts.push_back(fmt::format("{} {}", count, kWords.at(static_cast<std::size_t>(rank))));
  return join(parts, ", ");
}

Strings names_of(const std::vector<Row>& rows) {
  Strings names;
  for (const Row& row : rows) names.push_back(row.name);
  return names;
}

/// A sentence has no room for what tells no row from another.
void shorten_subjects(std::vector<Row>& rows) {
  constexpr std::size_t kShortSubject = 60;
  constexpr std::size_t kLongestSubject = 120;
  const std::string prefix = shared_prefix(names_of(rows));
  for (Row& row : rows) {
    if (row.subject.size() > kShortSubject && row.subject == row.name)
      row.subject.erase(0, prefix.size());
    row.subject = shortened(row.subject, kLongestSubject);
  }
}

}  // namespace

std::vector<Row> rows_of(const ScenarioResult& scenario) {
  std::vector<Row> rows;
  for (const auto& endpoint : scenario.endpoints) {
    if (is_lone_check(endpoint)) continue;
    std::string name = built_in_name(endpoint);
    if (name.empty()) name = label(endpoint);
    rows.push_back({&scenario, &endpoint, rank_of(scenario, endpoint), name, name});
  }
  sort_rows(rows);
  return rows;
}

std::vector<Row> rows_of(const Analysis& analysis) {
  const bool has_common_base = !common_base(analysis).empty();
  const bool has_one_owner = std::ranges::all_of(
      analysis.scenarios,
      [&](const ScenarioResult& one) { return title(one) == title(analysis.scenarios.front()); });
  std::vector<Row> rows;
  for (const auto& scenario : analysis.scenarios) {
    // Cut short, so that the metric's name still shows after it.
    constexpr std::size_t kLongestOwner = 80;
    const std::string owner =
        one_line(has_common_base ? scenario.commands.head : title(scenario), kLongestOwner);
    const auto gated_times = std::ranges::count_if(scenario.endpoints, [](const Endpoint& one) {
      return one.gated && one.measures == MetricKind::kTime && one.kind == Kind::kRatio;
    });
    for (Row& row : rows_of(scenario)) {
      const Endpoint& endpoint = *row.endpoint;
      const bool names_a_benchmark =
          endpoint.name != endpoint.quantity && built_in_name(endpoint).empty();
      if (!names_a_benchmark || !has_one_owner) row.name = owner + ": " + row.name;
      const bool is_the_time = !names_a_benchmark && endpoint.measures == MetricKind::kTime &&
                               endpoint.gated && gated_times == 1;
      row.subject = is_the_time ? owner : row.name;
      rows.push_back(std::move(row));
    }
  }
  shorten_subjects(rows);
  sort_rows(rows);
  return rows;
}

Listing listing_of(const Analysis& analysis) {
  std::vector<Row> rows = rows_of(analysis);
  std::erase_if(
      rows, [](const Row& row) { return row.rank == Rank::kAside && !row.endpoint->explanation; });
  std::map<Rank, std::size_t> counts;
  for (const Row& row : rows) ++counts[row.rank];
  const auto room_for = [&](Rank rank) -> std::size_t {
    if (rank < Rank::kPass) return kMostListed.at(static_cast<std::size_t>(rank));
    if (analysis.verdict == Verdict::kReportOnly) return kMostWithoutGates;
    if (rank == Rank::kNotReached) return rows.size() <= kMostUnchanged ? kMostUnchanged : 0;
    const std::size_t unchanged =
        counts[Rank::kPass] + counts[Rank::kNotReached] + (rank == Rank::kPass ? 0 : counts[rank]);
    return unchanged <= kMostUnchanged ? kMostUnchanged : 0;
  };
  Listing listing;
  const auto gated = static_cast<std::size_t>(std::ranges::count_if(rows, [](const Row& row) {
    return row.rank < Rank::kMoved || row.rank == Rank::kPass || row.rank == Rank::kNotReached;
  }));
  if (gated > kMostUnchanged)
    listing.counts = fmt::format("{} results: {}.", gated, counts_of(rows));
  std::map<Rank, std::size_t> listed;
  std::map<Rank, std::size_t> left_out;
  std::set<std::string> bars;
  for (Row& row : rows) {
    const Endpoint& endpoint = *row.endpoint;
    if (!endpoint.explanation && (!endpoint.plain_estimate || row.rank == Rank::kNotReached) &&
        listed[row.rank]++ >= room_for(row.rank)) {
      if (listing.counts.empty() || row.rank < Rank::kPass) ++left_out[row.rank];
      continue;
    }
    listing.has_several_bars |= endpoint.kind == Kind::kLimit;
    if (endpoint.limit) bars.insert(bar(endpoint));
    listing.rows.push_back(std::move(row));
  }
  if (!left_out.empty()) listing.rest = "Not listed: " + counts_text(left_out) + '.';
  listing.prefix = shared_prefix(names_of(listing.rows));
  for (Row& row : listing.rows)
    row.name = shortened(row.name.substr(listing.prefix.size()), kLongestName);
  listing.has_several_bars |= bars.size() > 1;
  return listing;
}

std::string counts_of(const std::vector<Row>& rows) {
  std::map<Rank, std::size_t> counts;
  for (const Row& row : rows) {
    if (row.endpoint->gated && row.rank < Rank::kNotGated) ++counts[row.rank];
  }
  return counts_text(counts);
}

bool is_crowd(const std::vector<Row>& rows) {
  constexpr std::ptrdiff_t kMostToRead = 20;
  return std::ranges::count_if(rows, [](const Row& row) { return row.endpoint->gated; }) >
         kMostToRead;
}

std::string outcome(const Row& row) {
  const Endpoint& endpoint = *row.endpoint;
  if (endpoint.stable) return *endpoint.stable ? "stable" : "unstable";
  switch (row.rank) {
    case Rank::kRegression:
      return "regression";
    case Rank::kSurelyWorse:
      return endpoint.measures == MetricKind::kTime ? "surely slower" : "surely worse";
    case Rank::kDoubt:
      return "cannot tell";
    case Rank::kImprovement:
      return "improvement";
    case Rank::kPass:
      return "pass";
    case Rank::kNotReached:
      return "not reached";
    case Rank::kMoved:
    case Rank::kNotGated:
    case Rank::kAside:
      break;
  }
  return endpoint.gated && row.scenario->verdict() == Verdict::kFailure ? "unfinished"
                                                                        : "not gated";
}

Verdict appearance_of(Rank rank) {
  if (rank <= Rank::kSurelyWorse) return Verdict::kRegression;
  if (rank == Rank::kDoubt) return Verdict::kInconclusive;
  return rank == Rank::kImprovement || rank == Rank::kPass || rank == Rank::kNotReached
             ? Verdict::kPass
             : Verdict::kReportOnly;
}

std::string comment_on(const Row& row) {
  const bool is_open = row.rank == Rank::kSurelyWorse || row.rank == Rank::kDoubt;
  const std::string known = is_open ? what_is_known(*row.endpoint) : "";
  const std::string why = reason(*row.scenario, *row.endpoint);
  return known + (known.empty() || why.empty() ? "" : "; ") + why;
}

std::string common_base(const Analysis& analysis) {
  if (analysis.scenarios.empty()) return "";
  const std::string& first = analysis.scenarios.front().commands.base;
  const auto is_rival = [&](const ScenarioResult& scenario) {
    const auto& [base, head] = scenario.commands;
    return base == first && base != head && scenario.source.empty() &&
           (scenario.name == head || scenario.name.starts_with(base + " → " + head));
  };
  return std::ranges::all_of(analysis.scenarios, is_rival) ? first : "";
}

}  // namespace benchpair::report
