// How a FrameworkSampler finds each benchmark's dose, and holds the pairs against the harness.

#include <algorithm>
#include <cmath>

#include "common/artifact/gates.hpp"
#include "common/checks/harness_figure.hpp"
#include "common/support/inert.hpp"
#include "common/support/log.hpp"
#include "runner/frameworks/framework_sampler.hpp"
#include "runner/frameworks/reach_survey.hpp"
#include "runner/process/affinity.hpp"

namespace benchpair {
namespace {

/// Even the smallest budget gets a few benchmarks as far as a first pair.
constexpr double kLeastTuningSeconds = 5;

Calibration calibration_of(const tuning::Subject& subject) {
  constexpr std::size_t kMostNamed = 20;
  const Strings& context = subject.dose.context;
  Calibration calibration{.warm_up_ms = subject.dose.warm_up_ms(),
                          .is_mostly_untimed = subject.is_mostly_untimed,
                          .harness = subject.harness,
                          .ours = subject.ours};
  for (std::size_t i = context.size() - std::min(context.size(), kMostNamed); i < context.size();
       ++i)
    calibration.context.push_back(valid_utf8(context[i]));
  return calibration;
}

/// Whether the schedule has parts prepared as it comes to them, and no other stage needs them all.
bool is_measured_in_groups(const Scenario& record) {
  const auto is_counted = [&](const Gate& gate) {
    return gate.exact || is_heap_gate(record, gate);
  };
  return stops_by_part(record) && record.decision.layouts <= 1 &&
         std::ranges::none_of(record.decision.gates, is_counted);
}

std::function<void(const std::string&)> now_and_then() {
  return [last = Clock::now()](const std::string& activity) mutable {
    constexpr double kQuietSeconds = 20;
    if (seconds_since(last) < kQuietSeconds) return;
    last = Clock::now();
    log::info(activity);
  };
}

void announce(const tuning::Subjects& subjects, const Manner& manner) {
  const auto brief = static_cast<std::size_t>(std::ranges::count_if(
      subjects, [](const tuning::Subject* one) { return one->dose.is_brief; }));
  const std::size_t full = subjects.size() - brief;
  constexpr double kSpotChecksInAVerdict = 30;
  // Longer readings, and more of them.
  constexpr double kOnAllCpus = 4;
  double seconds = 0;
  for (const tuning::Subject* one : subjects) {
    seconds += manner.seconds_for_each() *
               (one->dose.on_all_cpus && !manner.has_jit ? kOnAllCpus : 1) /
               (one->dose.is_brief ? kSpotChecksInAVerdict : 1);
  }
  log::info(fmt::format(
      "{}; expect about {:.0f} s",
      brief == 0 ? fmt::format("warming up and measuring {}", count_of(full, "benchmark"))
                 : fmt::format("the change reaches {} of {}; the rest get a spot check", full,
                               count_of(subjects.size(), "benchmark")),
      5 * std::ceil(seconds / 5)));
}

}  // namespace

tuning::Subjects FrameworkSampler::make_subjects(const Scenario& record) {
  for (const auto& benchmark : benchmarks_) subjects_.push_back({benchmark.order.benchmark});
  tuning::Subjects ours;
  tuning::Subjects of_other_shards;
  for (std::size_t i = 0; i < subjects_.size(); ++i) {
    tuning::Subject& subject = subjects_[i];
    subject.is_elsewhere =
        stops_by_part(record) && static_cast<int>(i) % record.slice.count != record.slice.index - 1;
    (subject.is_elsewhere ? of_other_shards : ours).push_back(&subject);
    if (subject.is_elsewhere) rig_.pass_through(subject.name);
    for (const Side side : tuning_.sides) {
      const frameworks::Call& call = *rig_.find(side, subject.name);
      subject.is_as_written |= call.is_as_written;
      subject.dose.is_parallel = subject.dose.is_parallel ||
                                 (!subject.is_elsewhere && rig_.driver(side).is_parallel(call));
    }
    subject.dose.on_all_cpus = subject.dose.is_parallel && tuning_.has_more_cpus;
    if (subject.dose.on_all_cpus)
      subject.cpus = static_cast<double>(process::allowed_cpus().size());
  }
  // They may run as context, so it must be known which have endless set-up.
  tuning::size_briefly(tuning_, of_other_shards);
  return ours;
}

void FrameworkSampler::take_dose(Common& benchmark, const tuning::Subject& subject) {
  benchmark.order.dose = subject.dose;
  rig_.settle(benchmark.order);
  if (!framework_.is_unknown && subject.has_figure && !subject.dose.is_brief && !subject.is_rough)
    benchmark.calibration = calibration_of(subject);
}

void FrameworkSampler::name_parts(Scenario& record, const tuning::Subjects& ours) {
  std::vector<Common> kept;
  std::set<std::string> names;
  for (const tuning::Subject* subject : ours) {
    const std::string name = valid_utf8(subject->name);
    if (subject->is_out_of_time) {
      record.benchmarks.named(name).presence = Presence::kOutOfTime;
      continue;
    }
    names.insert(subject->name);
    Common& benchmark = kept.emplace_back(
        std::move(benchmarks_[static_cast<std::size_t>(subject - subjects_.data())]));
    take_dose(benchmark, *subject);
    if (stops_by_part(record)) record.parts.push_back(name);
  }
  benchmarks_ = std::move(kept);
  std::ranges::stable_partition(
      subjects_, [&](const tuning::Subject& one) { return names.contains(one.name); });
}

void FrameworkSampler::tune(const Scenario& record) {
  tuning_.began = now();
  if (stops_by_part(record) && !launcher_.spec().budget_stretches)
    tuning_.budget_seconds =
        std::max(record.decision.as<SequentialRules>().budget_seconds, kLeastTuningSeconds);
  rig_.set_deadline(tuning_.began + tuning_.budget_seconds);
  tuning_.tell = now_and_then();
  const tuning::Subjects rough = tuning::rough_out(tuning_, subjects_);
  if (rough.size() <= 2 * kFirstGroup || shares_processes() || !is_measured_in_groups(record))
    tuning::refine(tuning_, rough);
}

void FrameworkSampler::calibrate(Scenario& record) {
  tuning_.sides = order_of(record, {});
  tuning_.has_more_cpus = launcher_.has_more_cpus();
  tuning_.gates_time = !is_all_exact(record);
  tuning_.began = now();
  // The first shard tells of those that were not compared.
  if (record.slice.index > 1) record.benchmarks = {};
  const tuning::Subjects ours = make_subjects(record);
  std::optional<frameworks::ReachSurvey> survey;
  if (!framework_.is_unknown) {
    // Like the listing, it is done whatever the budget, as nothing spares more time.
    if (frameworks::ReachSurvey::can_tell(launcher_, record))
      survey.emplace(launcher_, rig_, tuning_).run(ours);
    announce(ours, framework_.manner);
    tune(record);
  }
#ifndef __x86_64__
  if (survey)
    record.method.emplace_back(
        "machine code is compared on x86-64 alone, so a binary that differs reaches all that it "
        "runs");
#endif
  name_parts(record, ours);
  if (survey) record.reach = survey->record(std::span(subjects_).first(benchmarks_.size()));
}

void FrameworkSampler::prepare(const std::vector<std::size_t>& parts, double seconds) {
  tuning::Subjects subjects;
  for (const std::size_t part : parts) subjects.push_back(&subjects_[part]);
  const tuning::Subjects rough = those(subjects, [](const auto& one) { return one.is_rough; });
  if (rough.empty())
    log::info(fmt::format("measuring {} in full, after a spot check that looked slower",
                          count_of(parts.size(), "benchmark")));
  tuning_.budget_seconds = std::max(tuning_.seconds() + seconds, kLeastTuningSeconds);
  rig_.set_deadline(tuning_.began + tuning_.budget_seconds);
  tuning_.tell = now_and_then();
  tuning::refine(tuning_, rough);
  for (const std::size_t part : parts) {
    const tuning::Subject& subject = subjects_[part];
    Common& benchmark = benchmarks_[part];
    if (subject.is_rough) continue;
    if (subject.dose.is_brief) {
      benchmark.order.dose = tuning::full_dose(framework_.manner, subject);
    } else {
      take_dose(benchmark, subject);
    }
    benchmark.metrics.reset();
  }
}

// A shared machine's speed may have halved or doubled since the harness's own run.
void FrameworkSampler::review(Scenario& record) {
  constexpr int kMostTries = 6;
  if (is_all_exact(record)) return;
  // Past a budget of the user's own, it gets as long as the least tuning does.
  const bool is_limited = stops_by_part(record) && !launcher_.spec().budget_stretches;
  rig_.set_deadline(is_limited ? now() + kLeastTuningSeconds : HUGE_VAL);
  for (int tries = 0; tries < kMostTries; ++tries) {
    const auto against = against_harness_figures(record);
    if (against.empty()) return;
    for (const auto& [index, finding] : against) {
      Benchmark& benchmark = record.benchmarks.named(record.benchmarks.at(index).name);
      const auto subject = std::ranges::find(subjects_, benchmark.name, &tuning::Subject::name);
      if (finding.cause != Cause::kHarnessDisagrees || subject == subjects_.end()) continue;
      const Side side = finding.side;
      Calibration& calibration = *benchmark.calibration;
      // One that never agreed has had its tries.
      if (closest_factor(calibration.ours[side], calibration.harness[side]) > kMostHarnessGap)
        continue;
      const double cost =
          rig_.run_own_way(side, {tuning::in_own_way(framework_.manner, *subject)})[subject->name]
              .cost();
      if (cost > 0) calibration.harness[side].push_back(cost);
    }
  }
}

}  // namespace benchpair
