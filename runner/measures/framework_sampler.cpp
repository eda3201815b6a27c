#include "runner/measures/framework_sampler.hpp"

#include <algorithm>

#include "common/stats/summary.hpp"

namespace benchpair {

Listing FrameworkSampler::list(Side side) const {
  const fs::path folder = scratch_.path() / name_of(side);
  remove_tree(folder);
  Listing listing = list_benchmarks(launcher_, side, folder, scratch_.path() / "results");
  if (listing.commands.empty())
    throw SideFailure(side,
                      fmt::format("has no {} benchmark to run", launcher_.spec().traits().name));
  return listing;
}

formats::Results FrameworkSampler::run(Side side, const process::Command& command) const {
  const fs::path path = scratch_.path() / "results";
  remove_tree(path);
  const auto outcome = launcher_.run(side, launcher_.for_this_pair(command));
  try {
    auto results = launcher_.spec().measure == Measure::kGo
                       ? formats::read_go(outcome.output, "its output")
                       : formats::open_results(path);
    if (!results.failure().empty())
      throw SideFailure(side, "benchmark " + results.failure() + outcome.last_words());
    return results;
  } catch (const InputError& error) {
    throw SideFailure(side, fmt::format("left no results that can be read: {}{}", error.what(),
                                        outcome.last_words()));
  }
}

std::string FrameworkSampler::probe_base() {
  return run(Side::kBase, list(Side::kBase).commands.begin()->second).format();
}

void FrameworkSampler::start(Scenario& record) {
  listings_.head = list(Side::kHead);
  listings_.base = record.added ? listings_.head : list(Side::kBase);
  PerSide<formats::Results> names{formats::Results(""), formats::Results("")};
  for (const Side side : kSides) {
    for (const auto& [name, command] : listings_[side].commands) names[side].add(name, {"time"}, 0);
    for (const auto& name : listings_[side].skipped) names[side].skip(name);
  }
  formats::list_unmatched(names.base, names.head, record);
  for (const auto& [name, command] : listings_.head.commands) {
    if (listings_.base.commands.contains(name)) benchmarks_.push_back(name);
  }
  if (benchmarks_.empty()) throw RunError("the sides have no benchmark in common");
}

void FrameworkSampler::sample(Scenario& record, Pair& pair) {
  launcher_.begin_pair();
  const bool is_first = record.pairs.size() == 1;
  Strings order = benchmarks_;
  if (!is_first) launcher_.random().shuffle(order);
  PerSide<Sample> samples;
  for (const auto& benchmark : order) {
    PerSide<formats::Results> results{formats::Results(""), formats::Results("")};
    for (const Side side : order_of(record, pair))
      results[side] = run(side, listings_[side].commands.at(benchmark));
    if (record.added) results.base = results.head;
    if (is_first) formats::list_unmatched(results.base, results.head, record);
    for (const auto& head : results.head.series()) {
      const formats::Observed* base = results.base.find(head.metric.name);
      if (base == nullptr) continue;
      // Repetitions inside one process are one observation.
      table_.put(record, samples.base, head.metric, {stats::median(base->pooled())});
      table_.put(record, samples.head, head.metric, {stats::median(head.pooled())});
    }
  }
  for (const Side side : order_of(record, pair)) pair.samples[side] = std::move(samples[side]);
}

}  // namespace benchpair
