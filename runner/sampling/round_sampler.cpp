#include "runner/sampling/round_sampler.hpp"

#include <algorithm>
#include <numeric>

namespace benchpair {

RoundSampler::RoundSampler(Sampler& inner, Scenario& raw, std::vector<std::size_t> parts,
                           Select select, Ledger& ledger, std::uint64_t seed)
    : inner_(inner),
      raw_(raw),
      rounds_(raw, std::max<std::size_t>(raw.layouts.shifts.size(), 1), std::move(parts)),
      select_(std::move(select)),
      ledger_(ledger),
      order_(seed, "layouts " + raw.name) {}

void RoundSampler::take(Batch batch, std::size_t layout, std::vector<Series>& rounds) {
  select_(layout);
  std::vector<Pair*> pairs;
  for (std::size_t i = 0; i < batch.size(); ++i) {
    Pair& pair = raw_.pairs.emplace_back(*batch[i]);
    pair.part = rounds_.raw_part(pair.part);
    pair.layout = layout;
    rounds[i].push_back(pairs.emplace_back(&pair));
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
    require_same_results(raw_, pairs);
  } catch (const RunError&) {
    finish(pairs.front()->lockstep ? Rejection::kClash : Rejection::kNone);
    throw;
  } catch (...) {
    select_(0);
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
  std::vector<Series> rounds(batch.size());
  for (const std::size_t layout : layouts) take(batch, layout, rounds);
  rounds_.declare(view);
  for (std::size_t i = 0; i < batch.size(); ++i) rounds_.fold(rounds[i], *batch[i]);
}

}  // namespace benchpair
