#include "runner/sampling/round_sampler.hpp"

#include <algorithm>
#include <numeric>

#include "common/analysis/analyze.hpp"

namespace benchpair {

RoundSampler::RoundSampler(Sampler& inner, Scenario& raw, std::vector<std::size_t> benchmarks,
                           Select select, Ledger& ledger, std::uint64_t seed)
    : inner_(inner),
      raw_(raw),
      rounds_(raw, std::max<std::size_t>(raw.layouts.shifts.size(), 1), std::move(benchmarks)),
      select_(std::move(select)),
      ledger_(ledger),
      order_(seed, "layouts " + raw.name) {}

void RoundSampler::take(Batch batch, std::size_t layout, std::vector<Series>& parts) {
  select_(layout);
  std::vector<Pair*> pairs;
  for (std::size_t i = 0; i < batch.size(); ++i) {
    Pair& pair = raw_.pairs.emplace_back(*batch[i]);
    pair.benchmark = rounds_.raw_benchmark(pair.benchmark);
    pair.layout = layout;
    parts[i].push_back(pairs.emplace_back(&pair));
  }
  const double began = inner_.now();
  const auto finish = [&](Rejection rejection) {
    const double seconds = inner_.now() - began;
    clock_ += seconds;
    for (Pair* pair : pairs) {
      pair->seconds = seconds / static_cast<double>(pairs.size());
      pair->rejected = rejection;
    }
    select_(0);
  };
  try {
    inner_.sample(raw_, pairs);
    for (const Pair* pair : pairs) {
      if (const std::string mismatch = checksum_mismatch(raw_, *pair); !mismatch.empty())
        throw RunError("{}", mismatch);
    }
  } catch (const RunError&) {
    finish(pairs.front()->lockstep ? Rejection::kClash : Rejection::kNone);
    throw;
  }
  finish(Rejection::kNone);
  for (const Pair* pair : pairs)
    ledger_.admit(0, pair->samples.head.value_or(Sample{}).values.size(), count_numbers(*pair));
}

void RoundSampler::sample(Scenario& view, Batch batch) {
  std::vector<std::size_t> layouts(rounds_.layouts());
  std::iota(layouts.begin(), layouts.end(), raw_.layouts.shifts.empty() ? 0 : 1);
  order_.shuffle(layouts);
  std::vector<Series> parts(batch.size());
  for (const std::size_t layout : layouts) take(batch, layout, parts);
  rounds_.declare(view);
  for (std::size_t i = 0; i < batch.size(); ++i) rounds_.fold(parts[i], *batch[i]);
}

}  // namespace benchpair
