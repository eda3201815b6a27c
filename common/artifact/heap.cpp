#include "common/artifact/heap.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace benchpair {

bool HeapCount::has_difference() const {
  return shorter && run.calls >= 1.25 * shorter->calls;
}

std::optional<double> HeapCount::figure(HeapFigure which) const {
  const std::optional<double>& total = run[which];
  if (!total) return std::nullopt;
  const bool is_peak = which == HeapFigure::kPeak;
  double value = is_peak ? *total : *total / run.calls;
  if (has_difference() && (*shorter)[which]) {
    const double each = (*total - *(*shorter)[which]) / (run.calls - shorter->calls);
    // What the calls keep adds up, and the sides need not have made equally many.
    value = is_peak ? *total - std::max(each, 0.0) * (run.calls - 1) : each;
  }
  value = std::max(value, 0.0);
  if (is_floored) return std::min(std::ceil(value), std::round(*total / run.calls));
  return which == HeapFigure::kAllocations ? std::round(100 * value) / 100 : std::round(value);
}

std::string why_not_counted(Counters counters, HeapFigure figure) {
  if (counters == Counters::kNone)
    return fmt::format("{} cannot be counted, as this measure does not tell which calls it timed",
                       name_of(figure));
  if (counters == Counters::kMalloc || figure == HeapFigure::kAllocated) return "";
  const char* runtime = counters == Counters::kGo     ? "Go"
                        : counters == Counters::kNode ? "Node"
                                                      : "the JVM";
  if (figure == HeapFigure::kPeak)
    return fmt::format(
        "{} has no peak-heap, as it knows what is live only after a collection; gate allocated",
        runtime);
  if (counters == Counters::kGo) return "";
  return fmt::format("{} counts bytes, but not allocations; gate allocated", runtime);
}

}  // namespace benchpair
