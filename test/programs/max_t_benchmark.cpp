// Times 100,000 max-T resamples of the blocks on standard input, one block's 64 endpoints a line,
// the first ten in one order. Prints the seconds and the critical value.

#include <chrono>
#include <iostream>

#include "common/stats/max_t.hpp"

int main() {
  constexpr std::size_t kBlocks = 20;
  benchpair::stats::ResampledGroup group;
  group.endpoints.resize(64);
  for (std::size_t block = 0; block < kBlocks; ++block) {
    for (auto& strata : group.endpoints) std::cin >> strata[block / (kBlocks / 2)].emplace_back();
  }
  const auto start = std::chrono::steady_clock::now();
  const auto result = benchpair::stats::max_t({&group, 1}, 100'000, 0.95);
  std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()
            << ' ' << result.critical << '\n';
}
