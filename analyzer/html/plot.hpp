#pragma once

#include <functional>

#include "common/stats/summary.hpp"
#include "common/support/text.hpp"

namespace benchpair::html {

struct Point {
  double x = 0;
  double y = 0;
};

/// The least interval that holds the values, with a margin, and never of zero width.
[[nodiscard]] stats::Interval range_of(std::span<const double> values);
/// A few round numbers within the range.
[[nodiscard]] stats::Values round_ticks(stats::Interval range);
/// The logs of a few round ratios within a range of logs.
[[nodiscard]] stats::Values ratio_ticks(stats::Interval range);
/// "+5%" or "×4", from the log of a ratio.
[[nodiscard]] std::string ratio_label(double log_ratio);

/// A small chart in inline SVG. Styles are classes of style.css.
class Plot {
 public:
  using Label = std::function<std::string(double)>;

  Plot(stats::Interval x, stats::Interval y) : x_(x), y_(y) {}

  void x_axis(const stats::Values& ticks, const Label& label);
  void y_axis(const stats::Values& ticks, const Label& label);
  void rule(double y, std::string_view style);
  void line(std::span<const Point> points, std::string_view style);
  void dots(std::span<const Point> points, std::string_view style);
  void crosses(std::span<const Point> points);
  /// Our own words, left of the plot's area.
  void side_label(double y, std::string_view words, std::string_view style);

  /// The caption is markup.
  [[nodiscard]] std::string figure(std::string_view caption) const;

 private:
  [[nodiscard]] double across(double x) const;
  [[nodiscard]] double down(double y) const;
  void path(std::span<const Point> points, std::string_view before, std::string_view after,
            std::string_view style);

  stats::Interval x_;
  stats::Interval y_;
  std::string marks_;
};

}  // namespace benchpair::html
