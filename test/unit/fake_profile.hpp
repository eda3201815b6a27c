#pragma once

#include "test/unit/support.hpp"

namespace benchpair::test {

struct Spent {
  /// As "main;parse". A name that begins with "std" is a library's.
  std::string stack;
  double base = 0;
  double head = 0;
};

/// Each run has a speed of its own, and each count the noise of sampling.
inline Profile profile_of(const std::vector<Spent>& spent, double noise = 0, std::uint64_t seed = 1,
                          std::size_t runs = 10) {
  Profile profile{.sample_ms = 1};
  for (const auto& entry : spent) {
    auto& stack = profile.stacks.emplace_back();
    for (const auto& name : split(entry.stack, ";")) {
      const Function function{
          name, name.starts_with("std")
                    ? FunctionKind::kLibrary
                    : from_name<FunctionKind>(name).value_or(FunctionKind::kFunction)};
      if (std::ranges::count(profile.functions, function) == 0)
        profile.functions.push_back(function);
      stack.push_back(static_cast<std::size_t>(std::ranges::find(profile.functions, function) -
                                               profile.functions.begin()));
    }
  }
  stats::Random random(seed);
  for (std::size_t i = 0; i < 2 * runs; ++i) {
    StackCounts& run = (i % 2 == 0 ? profile.base : profile.head).emplace_back();
    const double speed = std::exp(noise * normal(random));
    for (const auto& entry : spent) {
      const double mean = speed * (i % 2 == 0 ? entry.base : entry.head);
      run.stacks.push_back(run.stacks.size());
      run.counts.push_back(static_cast<std::uint64_t>(
          std::lround(std::max(0.0, mean + (noise > 0 ? std::sqrt(mean) * normal(random) : 0)))));
    }
  }
  return profile;
}

}  // namespace benchpair::test
