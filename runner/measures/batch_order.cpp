#include "runner/measures/batch_order.hpp"

#include <algorithm>
#include <numeric>

namespace benchpair {
namespace {

std::vector<std::size_t> shuffled(std::size_t count, stats::Random& random) {
  std::vector<std::size_t> indexes(count);
  std::iota(indexes.begin(), indexes.end(), 0);
  random.shuffle(indexes);
  return indexes;
}

}  // namespace

std::vector<std::size_t> one_workload_at_a_time(std::size_t cases, std::size_t sizes) {
  std::vector<std::size_t> order;
  for (std::size_t start = 0; start < cases; start += sizes) {
    // The sizes go up and down in turn, so that none always runs first.
    for (std::size_t step = 0; step < kRounds * sizes; ++step)
      order.push_back(start + (step / sizes % 2 == 0 ? step % sizes : sizes - 1 - step % sizes));
  }
  return order;
}

std::vector<std::size_t> spread_over_the_process(std::size_t cases, std::size_t sizes,
                                                 stats::Random& random) {
  constexpr std::size_t kBatches = 180;
  // An odd number, so that the median is one batch.
  const std::size_t rounds = std::clamp(kBatches / cases, kRounds, 3 * kRounds) | 1U;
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
