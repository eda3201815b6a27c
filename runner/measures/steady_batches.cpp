#include "runner/measures/steady_batches.hpp"

#include <algorithm>

#include "common/stats/summary.hpp"

namespace benchpair {
namespace {

double time_of(const Reading& batch) {
  return std::max(batch.real(), 1e-12);
}

bool is_within(double factor, double one, double other) {
  return one <= factor * other && other <= factor * one;
}

/// Whether one more stray batch would still leave the medians of the latest `count` alone.
bool ends_steadily(const BatchSeries& series, std::size_t count) {
  constexpr double kSame = 1.08;
  // That ratio is from batches at other moments, and so at another speed of the machine.
  constexpr double kLikely = 1.15;
  const auto base = std::span(*series.batches.base).last(count);
  const auto head = std::span(*series.batches.head).last(count);
  const double ratio = usual_ratio({base, head});
  std::size_t near = 0;
  for (std::size_t i = 0; i < count; ++i)
    near += is_within(kSame, time_of(head[i]) / time_of(base[i]), ratio) ? 1 : 0;
  return near >= std::min(count, count / 2 + 2) &&
         is_within(kLikely, ratio, series.likely_ratio.value_or(ratio));
}

}  // namespace

std::size_t rounds_to_warm_up(const Readings& round_ms) {
  constexpr std::size_t kLeast = 3;
  constexpr std::size_t kMost = 6;
  constexpr double kCold = 1.25;
  const double level = stats::median(Readings(round_ms.begin() + kMost, round_ms.end()));
  // A compiler often cuts in once more after a round that looked warm.
  std::size_t rounds = kMost;
  while (rounds > kLeast && round_ms[rounds - 1] <= kCold * level) --rounds;
  return rounds;
}

double usual_ratio(const PerSide<std::span<const Reading>>& batches) {
  PerSide<Readings> times;
  for (const Side side : kSides)
    std::ranges::transform(batches[side], std::back_inserter(times[side]), time_of);
  return stats::median(times.head) / stats::median(times.base);
}

void outlast_disturbances(std::span<const BatchSeries> all) {
  constexpr std::size_t kLongEnough = 11;
  const std::size_t planned = all.empty() ? 0 : all.front().batches.head->size();
  if (planned >= kLongEnough) return;
  std::size_t spare = 2 * planned * all.size();
  for (bool goes_on = true; std::exchange(goes_on, false);) {
    for (const BatchSeries& series : all) {
      if (spare == 0 || ends_steadily(series, planned)) continue;
      series.time_again();
      --spare;
      goes_on = true;
    }
  }
  for (const BatchSeries& series : all) {
    if (!ends_steadily(series, planned)) continue;
    for (const Side side : kSides) {
      std::vector<Reading>& batches = *series.batches[side];
      batches.erase(batches.begin(), batches.end() - static_cast<std::ptrdiff_t>(planned));
    }
  }
}

}  // namespace benchpair
