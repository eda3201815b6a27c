#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace benchpair::stats {

/// SplitMix64. The distributions of <random> differ between standard libraries, and an artifact
/// must give the same numbers everywhere.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  /// An independent stream for each name, so that adding a scenario leaves the others' draws alone.
  Random(std::uint64_t seed, std::string_view name) : state_(seed) {
    for (const char byte : name) state_ = next() ^ static_cast<unsigned char>(byte);
    state_ = next();
  }

  std::uint64_t next() {
    std::uint64_t mixed = state_ += 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ (mixed >> 30U)) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ (mixed >> 27U)) * 0x94D049BB133111EBU;
    return mixed ^ (mixed >> 31U);
  }

  /// Uniform in [0, count), for a count below 2^32.
  std::size_t below(std::size_t count) { return ((next() >> 32U) * count) >> 32U; }

  /// Uniform in [0, 1).
  double uniform() { return static_cast<double>(next() >> 11U) * 0x1p-53; }

  template <typename T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace benchpair::stats
