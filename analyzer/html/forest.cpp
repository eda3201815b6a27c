#include "analyzer/html/forest.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analyzer/html/plot.hpp"
#include "common/report/figures.hpp"
#include "common/report/names.hpp"
#include "common/report/rows.hpp"
#include "common/support/inert.hpp"

namespace benchpair::html {
namespace {

struct Row {
  report::Row listed;
  const Endpoint* endpoint;
  // On the axis of log ratios.
  double estimate;
  stats::Interval interval;
  std::optional<double> limit;
};

std::vector<Row> rows_to_plot(const Analysis& analysis) {
  std::vector<Row> rows;
  for (auto& listed : report::rows_of(analysis)) {
    const Endpoint& endpoint = *listed.endpoint;
    const bool only_reports = listed.scenario->verdict() == Verdict::kReportOnly;
    if (!endpoint.estimate || (listed.rank > report::Rank::kNotReached && !only_reports)) continue;
    // A slope becomes the extra cost of each doubling, and a growth its excess over linear.
    const auto place = [&](double value) {
      if (endpoint.kind == Kind::kSlope) return value * std::log(2);
      if (endpoint.kind == Kind::kLimit)
        value = (value + 1e-9) / (endpoint.limit.value_or(1) + 1e-9);
      return std::log(std::max(1e-300, endpoint.kind == Kind::kGrowth ? value / 2 : value));
    };
    const auto [low, high] =
        endpoint.interval.value_or(stats::Interval{*endpoint.estimate, *endpoint.estimate});
    rows.push_back({std::move(listed),
                    &endpoint,
                    place(*endpoint.estimate),
                    {place(low), place(high)},
                    endpoint.limit ? std::optional(place(*endpoint.limit)) : std::nullopt});
  }
  return rows;
}

std::string badge_with(Verdict verdict, std::string_view word) {
  constexpr std::array kShapes{"○", "●", "◇", "▲", "✕"};
  return fmt::format(R"(<b class="{}">{}&nbsp;{}</b>)", name_of(verdict),
                     kShapes.at(static_cast<std::size_t>(verdict)), word);
}

std::string marker(Verdict verdict) {
  if (verdict == Verdict::kRegression) return R"(<path class="solid" d="M0 8l7 12h-14z"/>)";
  if (verdict == Verdict::kInconclusive) return R"(<path class="hollow" d="M0 9l6 6-6 6-6-6z"/>)";
  return R"(<circle class="solid" cy="15" r="4"/>)";
}

class Axis {
 public:
  explicit Axis(const std::vector<Row>& rows) {
    stats::Values values{-0.01, 0.01};
    for (const auto& row : rows)
      values.insert(values.end(), {row.interval.low, row.interval.high, row.limit.value_or(0)});
    range_ = range_of(values);
  }

  [[nodiscard]] double percent(double value) const {
    return 100 * (value - range_.low) / (range_.high - range_.low);
  }

  [[nodiscard]] std::string labels() const {
    std::string marks;
    for (const double tick : ratio_ticks(range_))
      marks += fmt::format(R"(<text x="{:.1f}%" y="18" text-anchor="middle">{}</text>)",
                           percent(tick), ratio_label(tick));
    return "<div class=\"row\"><span></span><svg>" + marks + "</svg></div>\n";
  }

  [[nodiscard]] std::string marks(const Row& row) const {
    const auto upright = [&](double value, const char* style) {
      return fmt::format(R"(<line class="{0}" x1="{1:.1f}%" x2="{1:.1f}%" y2="30"/>)", style,
                         percent(value));
    };
    std::string marks;
    if (row.limit) {
      const double edge = percent(*row.limit);
      const bool lower = row.endpoint->better == Direction::kLower;
      marks = fmt::format(R"(<rect class="band" x="{:.1f}%" width="{:.1f}%" height="30"/>)",
                          lower ? 0 : edge, lower ? edge : 100 - edge) +
              upright(*row.limit, "limit");
    }
    return marks + upright(0, "zero") +
           fmt::format(
               R"(<line class="bar" x1="{:.1f}%" x2="{:.1f}%" y1="15" y2="15"/><svg x="{:.1f}%">{}</svg>)",
               percent(row.interval.low), percent(row.interval.high), percent(row.estimate),
               marker(report::appearance_of(row.listed.rank)));
  }

 private:
  stats::Interval range_;
};

/// Each row's place when they are sorted by that key.
template <typename Key>
std::vector<std::size_t> places_by(const std::vector<Row>& rows, Key key) {
  std::vector<std::size_t> order(rows.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return key(rows[i]); });
  std::vector<std::size_t> places(rows.size());
  for (std::size_t place = 0; place < order.size(); ++place) places[order[place]] = place;
  return places;
}

std::string_view kind_of(const Row& row) {
  if (row.listed.rank == report::Rank::kNotReached) return "unreached";
  return row.listed.rank < report::Rank::kPass ? "news" : "passed";
}

/// They work through the style sheet, so the page still runs nothing.
std::string controls(const std::vector<Row>& rows,
                     const std::map<std::string, std::size_t>& groups) {
  const auto count = [&](std::string_view kind) { return std::ranges::count(rows, kind, kind_of); };
  std::string kinds;
  for (const auto& [kind, words] : {std::pair{"news", "Changed or open"},
                                    {"passed", "Measured passes"},
                                    {"unreached", "Not reached"}}) {
    if (count(kind) > 0)
      kinds += fmt::format(R"(<option value="{}">{} ({})</option>)", kind, words, count(kind));
  }
  std::string options;
  std::string rules;
  for (const auto& [group, index] : groups) {
    options += fmt::format(R"(<option value="g{}">{}</option>)", index,
                           group.empty() ? "Others" : markup_text(group));
    rules += fmt::format(
        "#forest:has([value=g{0}]:checked) .result:not(.g{0}) {{ display: none; }}\n", index);
  }
  return fmt::format(
             R"(<p class="controls"><label>Show <select>{}<option>All ({})</option></select></label>
{}<label>Sort by <select><option>result</option><option value="by-change">change</option><option value="by-name">name</option></select></label></p>
)",
             kinds, rows.size(),
             groups.size() < 2
                 ? ""
                 : fmt::format(
                       "<label>In <select><option>every group</option>{}</select></label>\n",
                       options)) +
         "<style>" + rules + "</style>\n";
}

}  // namespace

std::string badge(Verdict verdict) {
  return badge_with(verdict, verdict == Verdict::kInconclusive ? "cannot tell" : name_of(verdict));
}

std::string forest(const Analysis& analysis) {
  const std::vector<Row> rows = rows_to_plot(analysis);
  if (rows.empty()) return "";
  const Axis axis(rows);
  std::vector<report::Row> listed;
  Strings names;
  std::map<std::string, std::size_t> groups;
  for (const auto& row : rows) {
    listed.push_back(row.listed);
    groups.try_emplace(report::group_of(names.emplace_back(row.listed.name)), groups.size());
  }
  const std::string prefix = report::shared_prefix(names);
  const auto by_name =
      places_by(rows, [](const Row& row) { return std::string_view(row.listed.name); });
  const auto by_change = places_by(rows, [](const Row& row) { return -row.estimate; });
  std::string text = "<div id=\"forest\">\n";
  if (report::is_crowd(listed))
    text += fmt::format("<p>{} results: {}.</p>\n{}", rows.size(), report::counts_of(listed),
                        controls(rows, groups));
  if (!prefix.empty())
    text +=
        "<p class=\"soft\">Each name begins with <code>" + markup_text(prefix) + "</code></p>\n";
  text += axis.labels();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Row& row = rows[i];
    const Endpoint& endpoint = *row.endpoint;
    const Verdict looks = report::appearance_of(row.listed.rank);
    text += fmt::format(
        "<div class=\"row result {} g{}\" style=\"--name:{};--change:{}\"><span "
        "class=\"soft\">{}</span><svg class=\"{}\" "
        "role=\"img\">{}</svg><span>{} {}</span></div>\n",
        kind_of(row), groups.at(report::group_of(names[i])), by_name[i], by_change[i],
        markup_text(report::shortened(names[i].substr(prefix.size()), kLongestName)),
        name_of(looks), axis.marks(row), badge_with(looks, report::outcome(row.listed)),
        report::change(endpoint));
  }
  const bool scales =
      std::ranges::any_of(rows, [](const Row& row) { return row.endpoint->kind != Kind::kRatio; });
  return text + fmt::format(
                    "</div>\n<p><small>Head against base, with intervals. The shaded side of the "
                    "dashed threshold passes.{}</small></p>\n",
                    scales
                        ? " A slope is drawn as the extra cost of each doubling, and a growth "
                          "as its excess over linear. A `max` or `min` is drawn against its limit."
                        : "");
}

}  // namespace benchpair::html
