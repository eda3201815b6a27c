#include "runner/measures/batch_order.hpp"

#include <algorithm>
#include <numeric>

namespace benchpair {
namespace {

constexpr std::size_t kRounds = 11;
constexpr std::size_t kFewestRounds = 3;

std::vector<std::size_t> shuffled(std::size_t count, stats::Random& random) {
  std::vector<std::size_t> indexes(count);
  std::iota(indexes.begin(), indexes.end(), 0);
  random.shuffle(indexes);
  return indexes;
}

}  // namespace

std::size_t rounds_for_mean(std::size_t sizes) {
  return std::max((kRounds + sizes - 1) / sizes, kFewestRounds);
}

std::size_t rounds_for_median(double round_ms, bool is_for_lockstep) {
  const double fitting = (is_for_lockstep ? 300 : 1500) / round_ms;
  const auto fewest = static_cast<double>(is_for_lockstep ? kFewestRounds : kRounds);
  // An odd number, so that the median is one batch.
  return static_cast<std::size_t>(std::clamp(fitting, fewest, 3.0 * kRounds)) | 1U;
}

std::vector<std::size_t> one_workload_at_a_time(std::size_t cases, std::size_t sizes,
                                                std::size_t rounds, stats::Random& random) {
  std::vector<std::size_t> order;
  for (std::size_t start = 0; start < cases; start += sizes) {
    for (std::size_t round = 0; round < rounds; ++round) {
      for (const std::size_t size : shuffled(sizes, random)) order.push_back(start + size);
    }
  }
  return order;
}

std::vector<std::size_t> spread_over_the_process(std::size_t cases, std::size_t sizes,
                                                 std::size_t rounds, stats::Random& random) {
  std::vector<std::size_t> order;
  for (std::size_t round = 0; round < rounds; ++round) {
    for (const std::size_t workload : shuffled(cases / sizes, random)) {
      for (const std::size_t size : shuffled(sizes, random))
        order.push_back(workload * sizes + size);
    }
  }
  return order;
}

}  // namespace benchpair
