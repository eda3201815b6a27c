#include "analyzer/html/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace benchpair::html {
namespace {

constexpr double kLeft = 58;
constexpr double kRight = 322;
constexpr double kTop = 8;
constexpr double kBottom = 148;

double share(double value, stats::Interval range) {
  return std::clamp((value - range.low) / (range.high - range.low), 0.0, 1.0);
}

}  // namespace

stats::Interval range_of(std::span<const double> values) {
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  const double margin =
      std::max({0.06 * (*most - *least), 1e-3 * std::abs(*most), *most == *least ? 0.01 : 0.0});
  return {*least - margin, *most + margin};
}

stats::Values round_ticks(stats::Interval range) {
  const double rough = (range.high - range.low) / 4.5;
  double step = std::pow(10, std::floor(std::log10(rough)));
  for (const double factor : {2.0, 2.5, 2.0}) {
    if (step < rough) step *= factor;
  }
  stats::Values ticks;
  const double first = std::ceil(range.low / step);
  for (int i = 0; i < 6 && (first + i) * step <= range.high; ++i)
    ticks.push_back((first + i) * step);
  return ticks;
}

stats::Values ratio_ticks(stats::Interval range) {
  const bool is_wide = range.high - range.low > std::log(4);
  stats::Values ticks =
      round_ticks(is_wide ? stats::Interval{range.low / std::log(2), range.high / std::log(2)}
                          : stats::Interval{std::expm1(range.low), std::expm1(range.high)});
  if (is_wide)
    std::erase_if(ticks, [](double doublings) { return doublings != std::round(doublings); });
  for (double& tick : ticks) tick = is_wide ? tick * std::log(2) : std::log1p(tick);
  return ticks;
}

std::string ratio_label(double log_ratio) {
  if (std::abs(log_ratio) < 1e-9) return "0";
  if (std::abs(log_ratio) > std::log(3))
    return fmt::format("{}{:.4g}", log_ratio > 0 ? "×" : "÷", std::exp(std::abs(log_ratio)));
  return fmt::format("{:+.3g}%", 100 * std::expm1(log_ratio));
}

double Plot::across(double x) const {
  return kLeft + (kRight - kLeft) * share(x, x_);
}
double Plot::down(double y) const {
  return kBottom - (kBottom - kTop) * share(y, y_);
}

void Plot::x_axis(const stats::Values& ticks, const Label& label) {
  for (const double tick : ticks) {
    marks_ += fmt::format(
        R"(<path class="grid" d="M{0:.0f} {1}V{2}"/><text x="{0:.0f}" y="{3}" text-anchor="middle">{4}</text>)",
        across(tick), kTop, kBottom, kBottom + 15, label(tick));
  }
}

void Plot::y_axis(const stats::Values& ticks, const Label& label) {
  for (const double tick : ticks) {
    rule(tick, "grid");
    side_label(tick, label(tick), "tick");
  }
}

void Plot::side_label(double y, std::string_view words, std::string_view style) {
  marks_ += fmt::format(R"(<text class="{}" x="{}" y="{:.0f}" text-anchor="end">{}</text>)", style,
                        kLeft - 5, down(y) + 4, words);
}

void Plot::rule(double y, std::string_view style) {
  marks_ += fmt::format(R"(<path class="{}" d="M{} {:.0f}H{}"/>)", style, kLeft, down(y), kRight);
}

void Plot::path(std::span<const Point> points, std::string_view before, std::string_view after,
                std::string_view style) {
  std::string steps;
  for (const auto& point : points)
    steps += fmt::format("{}{:.0f} {:.0f}{}", steps.empty() ? "M" : before, across(point.x),
                         down(point.y), after);
  if (!steps.empty()) marks_ += fmt::format(R"(<path class="{}" d="{}"/>)", style, steps);
}

void Plot::line(std::span<const Point> points, std::string_view style) {
  path(points, "L", "", style);
}
void Plot::dots(std::span<const Point> points, std::string_view style) {
  path(points, "M", "h0", fmt::format("dots {}", style));
}
void Plot::crosses(std::span<const Point> points) {
  path(points, "M", "m-3-3l6 6m0-6l-6 6", "rejected");
}

std::string Plot::figure(std::string_view caption) const {
  return fmt::format(
      "<figure><svg viewBox=\"0 0 345 168\" "
      "role=\"img\">{}</svg><figcaption>{}</figcaption></figure>\n",
      marks_, caption);
}

}  // namespace benchpair::html
