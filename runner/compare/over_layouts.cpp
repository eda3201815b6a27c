#include "runner/compare/over_layouts.hpp"

#include <numeric>

#include "runner/process/interrupt.hpp"
#include "runner/sampling/round_sampler.hpp"

namespace benchpair {
namespace {

void note_not_ruled_out(Strings& notes, std::string_view why) {
  notes.push_back(fmt::format("code layout was not ruled out: {}", why.substr(0, why.find('\n'))));
}

}  // namespace

bool OverLayouts::link(Scenario& record, ObservedSampler& sampler,
                       const std::vector<std::size_t>& parts, std::size_t count, bool is_needed) {
  if (!workspace_.has_build() && sampler.inner().own_builds().commands.head.empty()) return false;
  try {
    const PerSide<process::UsedFiles> used = sampler.trace(record, parts);
    if (!is_needed && !builds_.has_other_code(used, sampler.inner().own_builds())) return false;
    record.layouts = builds_.link(used, sampler.inner().own_builds(), count);
    return !record.layouts.shifts.empty();
  } catch (const process::Interrupted&) {
    throw;
  } catch (const std::runtime_error& error) {
    note_not_ruled_out(is_needed ? record.notes : record.method, error.what());
    return true;
  }
}

std::shared_ptr<Sampler> OverLayouts::rounds_of(const Task& plain, ObservedSampler& sampler,
                                                std::vector<std::size_t> parts) {
  return std::make_shared<RoundSampler>(
      sampler, *plain.record, std::move(parts),
      [this](std::size_t layout) { builds_.select(layout); }, ledger_, plain.seed);
}

Task OverLayouts::from_the_start(const Task& plain,
                                 const std::shared_ptr<ObservedSampler>& sampler) {
  Scenario& view = views_.emplace_back(Scenario{.name = plain.record->name}, plain.record).first;
  const auto make = [this, plain, &sampler, &view] {
    Scenario& record = *plain.record;
    std::ignore = plain.make_sampler();
    const double began = sampler->now();
    sampler->start(record);
    view.setup_seconds = record.setup_seconds += sampler->now() - began;
    std::vector<std::size_t> all(std::max<std::size_t>(record.parts.size(), 1));
    std::iota(all.begin(), all.end(), 0);
    if (!record.added && !link(record, *sampler, all, record.decision.layouts))
      record.notes.emplace_back("`layouts` has no effect: it runs no native code from the build");
    return rounds_of(plain, *sampler, {});
  };
  return {&view, plain.seed, plain.budget_stretches, make};
}

void OverLayouts::take_failures() {
  for (const auto& [view, record] : views_) record->failure = view.failure;
}

void OverLayouts::confirm(const Task& plain, ObservedSampler& sampler,
                          const std::vector<std::size_t>& parts, bool has_regression) {
  Scenario& record = *plain.record;
  if (!has_regression && !workspace_.compares_revisions()) return;
  if (!link(record, sampler, parts, kLayoutsToConfirm, has_regression) ||
      record.layouts.shifts.empty())
    return;
  Scenario view{.name = record.name};
  // A budget that ended before the fewest rounds would be spent for nothing, so it stretches.
  collect({{&view, plain.seed, true, [&] { return rounds_of(plain, sampler, parts); },
            fmt::format("confirming over {} code layouts:", kLayoutsToConfirm)}},
          ledger_);
  if (!view.failure.empty()) record.notes.push_back("in another code layout, " + view.failure);
  ledger_.save_if_cheap();
}

}  // namespace benchpair
