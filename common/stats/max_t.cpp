#include "common/stats/max_t.hpp"

#include <Eigen/Core>

#include <algorithm>
#include <cmath>

namespace benchpair::stats {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;

/// One order's blocks, ready to be resampled. A resample is a column of draw counts, so the first
/// two moments of every endpoint in a batch of resamples are one matrix product.
class Stratum {
 public:
  Stratum(const std::vector<const Strata*>& endpoints, std::size_t order)
      : blocks_(static_cast<Index>((*endpoints.front())[order].size())),
        endpoints_(static_cast<Index>(endpoints.size())),
        powers_(blocks_, 2 * endpoints_) {
    Index column = 0;
    for (const Strata* strata : endpoints) {
      const Values& values = (*strata)[order];
      // In units of the observed standard error, which keeps the moments well conditioned.
      powers_.col(column++) =
          (Eigen::Map<const Eigen::ArrayXd>(values.data(), blocks_) - mean(values)) /
          stratified_mean(*strata).standard_error;
    }
    powers_.rightCols(endpoints_) = powers_.leftCols(endpoints_).array().square();
    powers_ /= static_cast<double>(blocks_);
  }

  [[nodiscard]] Index blocks() const { return blocks_; }

  void begin_batch(Index resamples) { counts_.setZero(blocks_, resamples); }
  void draw(Index resample, Random& random) {
    double* counts = counts_.col(resample).data();
    for (Index i = 0; i < blocks_; ++i)
      counts[random.below(static_cast<std::size_t>(blocks_))] += 1;
  }
  void end_batch() { moments_.noalias() = counts_.transpose() * powers_; }

  /// For each resample of the batch, how far the endpoint's mean moved.
  [[nodiscard]] auto shift(Index endpoint) const { return moments_.col(endpoint).array(); }
  [[nodiscard]] auto variance_of_mean(Index endpoint) const {
    return (moments_.col(endpoints_ + endpoint).array() - shift(endpoint).square()) *
           (1 / static_cast<double>(blocks_ - 1));
  }

 private:
  Index blocks_;
  Index endpoints_;
  MatrixXd powers_;
  MatrixXd counts_;
  MatrixXd moments_;
};

/// Raises each resample's largest squared t by this group's. Returns the degenerate count.
std::size_t raise_maxima(const ResampledGroup& group, Values& maxima) {
  // Below these, a value is rounding error: the data are scaled to a standard error of 1.
  constexpr double kNoSpread = 1e-10;
  constexpr double kConstant = 1e-13;
  // A batch of this many cells stays in the cache.
  constexpr Index kBatchCells = 1 << 14;

  std::vector<const Strata*> varying;
  for (const auto& strata : group.endpoints) {
    if (stratified_mean(strata).standard_error > kConstant) varying.push_back(&strata);
  }
  if (varying.empty()) return 0;

  std::array strata{Stratum(varying, 0), Stratum(varying, 1)};
  const auto endpoints = static_cast<Index>(varying.size());
  const auto resamples = static_cast<Index>(maxima.size());
  const Index batch =
      std::clamp<Index>(kBatchCells / std::max(strata[0].blocks(), 2 * endpoints), 8, 256);
  Random random = group.random;
  std::size_t degenerate = 0;
  Eigen::ArrayXd squared_shift;
  Eigen::ArrayXd spread;
  for (Index first = 0; first < resamples; first += batch) {
    const Index size = std::min(batch, resamples - first);
    for (auto& stratum : strata) stratum.begin_batch(size);
    for (Index resample = 0; resample < size; ++resample) {
      for (auto& stratum : strata) stratum.draw(resample, random);
    }
    for (auto& stratum : strata) stratum.end_batch();

    Eigen::Map<Eigen::ArrayXd> largest(maxima.data() + first, size);
    for (Index endpoint = 0; endpoint < endpoints; ++endpoint) {
      // Both are 4 times their true value, which cancels in t².
      squared_shift = (strata[0].shift(endpoint) + strata[1].shift(endpoint)).square();
      spread = strata[0].variance_of_mean(endpoint) + strata[1].variance_of_mean(endpoint);
      if (spread.minCoeff() < kNoSpread) {
        degenerate +=
            static_cast<std::size_t>((spread < kNoSpread && squared_shift > kNoSpread).count());
        spread = (spread < kNoSpread).select(4.0, spread);
      }
      largest = largest.max(squared_shift / spread);
    }
  }
  return degenerate;
}

}  // namespace

StratifiedMean stratified_mean(const Strata& strata) {
  const auto& [first, second] = strata;
  const double first_variance = variance(first);
  const double second_variance = variance(second);
  return {.estimate = (mean(first) + mean(second)) / 2,
          .standard_error = std::sqrt(first_variance / static_cast<double>(first.size()) +
                                      second_variance / static_cast<double>(second.size())) /
                            2,
          .order_effect = mean(second) - mean(first),
          .sd = std::sqrt((first_variance + second_variance) / 2)};
}

MaxT max_t(std::span<const ResampledGroup> groups, int resamples, double confidence) {
  MaxT result;
  Values maxima(static_cast<std::size_t>(resamples));
  for (const auto& group : groups) result.degenerate += raise_maxima(group, maxima);
  for (double& value : maxima) value = std::sqrt(value);
  result.critical = quantile(std::move(maxima), confidence);
  return result;
}

}  // namespace benchpair::stats
