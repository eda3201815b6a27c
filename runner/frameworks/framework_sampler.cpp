#include "runner/frameworks/framework_sampler.hpp"

#include <algorithm>
#include <cmath>

#include "common/artifact/gates.hpp"
#include "common/checks/harness_figure.hpp"
#include "common/support/inert.hpp"
#include "common/support/log.hpp"
#include "runner/frameworks/reach_survey.hpp"
#include "runner/measures/session.hpp"
#include "runner/process/affinity.hpp"

namespace benchpair {
namespace {

using frameworks::Yield;

const Dose kOnce{.iterations = 1, .reading_ms = 1};
/// Even the smallest budget gets a few benchmarks as far as a first pair.
constexpr double kLeastTuningSeconds = 5;
/// In the usual turns, code that a runtime's threads still compile takes up to 4 times as long.
constexpr double kTurnWithJitMs = 6;
/// On all CPUs, each turn has to look at every thread.
constexpr double kTurnOnAllCpusMs = 0.8;
constexpr double kTurnForEachCpuMs = 0.1;

/// Notes it in the record, if so.
bool is_excluded(Scenario& record, const std::string& benchmark) {
  const bool is_skipped = rule_for(record.decision, benchmark).treatment == Treatment::kSkip;
  if (is_skipped) record.benchmarks.named(valid_utf8(benchmark)).presence = Presence::kExcluded;
  return is_skipped;
}

void note_caveats(Scenario& record, const formats::Results& results) {
  constexpr std::size_t kMostNotes = 20;
  const std::string& note = results.unfit_values();
  if (!note.empty() && record.notes.size() < kMostNotes &&
      std::ranges::count(record.notes, note) == 0)
    record.notes.push_back(note);
}

/// About how many calls a reading stands for, where the harness does not say: those that fit in its
/// share of half the run.
double likely_calls(const formats::Observed& observed, std::size_t benchmarks,
                    const process::Exit& exit) {
  if (observed.metric.quantity != "time" || !(observed.mean() > 0)) return 0;
  const double call_ms = observed.metric.unit == "ms" ? observed.mean() : 1e3 / observed.mean();
  return process::milliseconds(exit.ended - exit.started) / 2 / static_cast<double>(benchmarks) /
         call_ms;
}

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

std::string FrameworkSampler::probe(Side side) {
  rig_.list(side);
  return rig_.run_alone(side, {{rig_.benchmarks(side).front(), kOnce}}).results.format();
}

formats::Catalog FrameworkSampler::survey(Side side) {
  rig_.list(side);
  if (framework_.lists_by_running) return rig_.catalog(side);
  formats::Catalog catalog;
  for (const auto& name : rig_.benchmarks(side)) {
    if (rule_for(launcher_.spec().decision, name).treatment == Treatment::kSkip &&
        !framework_.is_unknown)
      continue;
    if (rig_.errs(side, name)) {
      catalog.skipped.insert(name);
      continue;
    }
    formats::Catalog found = formats::catalog_of(rig_.run_alone(side, {{name, kOnce}}).results);
    catalog.benchmarks.merge(found.benchmarks);
    catalog.skipped.merge(found.skipped);
  }
  return catalog;
}

void FrameworkSampler::start(Scenario& record) {
  for (const Side side : order_of(record, {.first = Side::kHead})) rig_.list(side);
  rig_.skip_common_errors(order_of(record, {}));
  const Side base = record.added ? Side::kHead : Side::kBase;
  formats::list_unmatched({rig_.catalog(base), rig_.catalog(Side::kHead)}, record);
  for (const Side side : {base, Side::kHead}) {
    for (const auto& name : rig_.benchmarks(side)) {
      // What one side lacks would be work that only the other does.
      if (rig_.find(base, name) == nullptr || rig_.find(Side::kHead, name) == nullptr ||
          (!framework_.is_unknown && is_excluded(record, name)))
        rig_.leave_out(name);
    }
  }
  for (const auto& name : rig_.benchmarks(Side::kHead)) {
    if (!rig_.is_left_out(name)) benchmarks_.push_back({{name}});
  }
  if (benchmarks_.empty())
    throw RunError(
        "the sides have no benchmark in common{}",
        std::ranges::count(record.benchmarks, Presence::kExcluded, &Benchmark::presence) > 0
            ? " that `benchmarks` does not skip"
            : "");
}

tuning::Subjects FrameworkSampler::make_subjects(const Scenario& record,
                                                 const tuning::Tuning& tuning) {
  for (const auto& benchmark : benchmarks_) subjects_.push_back({benchmark.order.benchmark});
  tuning::Subjects ours;
  tuning::Subjects of_other_shards;
  for (std::size_t i = 0; i < subjects_.size(); ++i) {
    tuning::Subject& subject = subjects_[i];
    subject.is_elsewhere =
        stops_by_part(record) && static_cast<int>(i) % record.slice.count != record.slice.index - 1;
    (subject.is_elsewhere ? of_other_shards : ours).push_back(&subject);
    if (subject.is_elsewhere) rig_.pass_through(subject.name);
    for (const Side side : tuning.sides) {
      const frameworks::Call& call = *rig_.find(side, subject.name);
      subject.is_as_written |= call.is_as_written;
      subject.dose.is_parallel = subject.dose.is_parallel ||
                                 (!subject.is_elsewhere && rig_.driver(side).is_parallel(call));
    }
    subject.dose.on_all_cpus = subject.dose.is_parallel && tuning.has_more_cpus;
    if (subject.dose.on_all_cpus)
      subject.cpus = static_cast<double>(process::allowed_cpus().size());
  }
  // They may run as context, so it must be known which have endless set-up.
  tuning::size_briefly(tuning, of_other_shards);
  return ours;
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
    benchmark.order.dose = subject->dose;
    rig_.settle(benchmark.order);
    if (!framework_.is_unknown && subject->has_figure && !subject->dose.is_brief)
      benchmark.calibration = calibration_of(*subject);
    if (stops_by_part(record)) record.parts.push_back(name);
  }
  benchmarks_ = std::move(kept);
  std::ranges::stable_partition(
      subjects_, [&](const tuning::Subject& one) { return names.contains(one.name); });
}

void FrameworkSampler::calibrate(Scenario& record) {
  tuning::Tuning tuning{.bench = rig_,
                        .manner = framework_.manner,
                        .sides = order_of(record, {}),
                        .has_more_cpus = launcher_.has_more_cpus(),
                        .gates_time = !is_all_exact(record),
                        .began = now()};
  // The first shard tells of those that were not compared.
  if (record.slice.index > 1) record.benchmarks = {};
  const tuning::Subjects ours = make_subjects(record, tuning);
  std::optional<frameworks::ReachSurvey> survey;
  if (!framework_.is_unknown) {
    // Like the listing, it is done whatever the budget, as nothing spares more time.
    if (frameworks::ReachSurvey::can_tell(launcher_, record))
      survey.emplace(launcher_, rig_, tuning).run(ours);
    announce(ours, framework_.manner);
    tuning.began = now();
    if (stops_by_part(record) && !launcher_.spec().budget_stretches)
      tuning.budget_seconds =
          std::max(record.decision.as<SequentialRules>().budget_seconds, kLeastTuningSeconds);
    rig_.set_deadline(tuning.began + tuning.budget_seconds);
    tuning.tell = [last = Clock::now()](const std::string& activity) mutable {
      constexpr double kQuietSeconds = 20;
      if (seconds_since(last) < kQuietSeconds) return;
      last = Clock::now();
      log::info(activity);
    };
    tuning::tune(tuning, subjects_);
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

void FrameworkSampler::promote(Scenario& /*record*/, const std::vector<std::size_t>& parts) {
  log::info(fmt::format("measuring {} in full, after a spot check that looked slower",
                        count_of(parts.size(), "benchmark")));
  for (const std::size_t part : parts) {
    benchmarks_[part].order.dose = tuning::full_dose(framework_.manner, subjects_[part]);
    benchmarks_[part].metrics.reset();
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

PerSide<Yield> FrameworkSampler::run(const Scenario& record, const Pair& pair, const Orders& orders,
                                     bool counts_threads) {
  const std::vector<Side> order = order_of(record, pair);
  if (pair.lockstep) {
    process::Conditions conditions = launcher_.lockstep_conditions(record, pair);
    double& turn_ms = conditions.limits.turn_ms;
    if (orders.front().dose.on_all_cpus) {
      conditions.cpus.clear();
      turn_ms = kTurnOnAllCpusMs +
                kTurnForEachCpuMs * static_cast<double>(process::allowed_cpus().size());
    }
    if (framework_.manner.has_jit) turn_ms = std::max(turn_ms, kTurnWithJitMs);
    return rig_.run_in_lockstep(order, orders, conditions);
  }
  PerSide<Yield> yields;
  for (const Side side : order) yields[side] = rig_.run_alone(side, orders, counts_threads);
  if (record.added) yields.base = yields.head;
  return yields;
}

void FrameworkSampler::require_result(Side side, const std::string& benchmark,
                                      const formats::Results& results) const {
  if (results.skipped().contains(benchmark) ||
      !catalog_of(side, benchmark, results).benchmarks.empty())
    return;
  throw SideFailure(
      side, framework_.is_unknown
                ? "printed no benchmark"
                : fmt::format("benchmark {} was listed, but gave no result", quote(benchmark)));
}

formats::Catalog FrameworkSampler::catalog_of(Side side, const std::string& benchmark,
                                              const formats::Results& results) const {
  formats::Catalog catalog = formats::catalog_of(results);
  std::erase_if(catalog.benchmarks, [&](const auto& entry) {
    return !rig_.is_result_of(side, benchmark, entry.first);
  });
  return catalog;
}

void FrameworkSampler::get_to_know(Scenario& record, const Slot& slot,
                                   const PerSide<Yield>& yields) {
  Common& benchmark = benchmarks_[slot.benchmark];
  const auto& [name, dose] = benchmark.order;
  auto& metrics = benchmark.metrics.emplace();
  for (const auto& head : yields.head.results.series()) {
    const formats::Observed* base = yields.base.results.find(head.metric.name);
    if (base == nullptr || !rig_.is_result_of(Side::kHead, name, head.benchmark)) continue;
    if (framework_.is_unknown && is_excluded(record, head.benchmark)) continue;
    if (base->metric.unit != head.metric.unit) {
      formats::list_incomparable(base->metric, record);
      continue;
    }
    Metric& metric = metrics.emplace_back(head.metric);
    metric.part = slot.pair->part;
    metric.benchmark = record.benchmarks.index_of(valid_utf8(head.benchmark));
    metric.clock = rig_.driver(Side::kHead).clock_of(metric).value_or(likely_clock(metric));
    if (dose.on_all_cpus) metric.cpus = process::allowed_cpus().size();
    if (const std::string lack = formats::lacking_direction(record, metric); !lack.empty())
      throw RunError("{}", lack);
    const double calls =
        framework_.is_unknown
            ? likely_calls(head, yields.head.results.series().size(), yields.head.exit)
            : std::min(base->calls, head.calls);
    if (calls >= 1) metric.repetitions = static_cast<std::uint64_t>(std::min(calls, 1e15));
    // One that has had a spot check is known, with the calls and CPUs of that.
    Metric& known = record.metrics[table_.add(record, metric)];
    known.repetitions = metric.repetitions;
    known.cpus = metric.cpus;
    if (&head == rig_.speed_of(Side::kHead, name, yields.head.results))
      record.benchmarks.named(valid_utf8(head.benchmark)).calibration = benchmark.calibration;
  }
  for (const Side side : order_of(record, *slot.pair)) {
    require_result(side, name, yields[side].results);
    note_caveats(record, yields[side].results);
  }
  if (!shares_processes() && !record.added)
    formats::list_unmatched({catalog_of(Side::kBase, name, yields.base.results),
                             catalog_of(Side::kHead, name, yields.head.results)},
                            record);
}

double FrameworkSampler::factor_of(const Slot& slot, Side side, const Metric& metric,
                                   const formats::Observed& observed, const process::Turns& turns,
                                   const process::Exit& exit) {
  const Pair& pair = *slot.pair;
  const auto clock = rig_.driver(side).clock_of(metric);
  // Its share of a process of its own does not move with the machine's speed, as its mean does.
  // A parallel one may first search for its count, which takes any share.
  if (!clock && observed.calls > 0 && !shares_processes() && !framework_.is_unknown &&
      !benchmarks_[slot.benchmark].order.dose.is_parallel)
    return clock_.factor_of_total(pair, side, metric, observed.mean(), exit, observed.calls);
  if (!clock) return clock_.factor_of_mean(pair, side, metric, observed.mean(), turns);
  if (clock != MetricClock::kStopwatch) return 1;
  return metric.kind() == MetricKind::kTime ? turns.share() : 1 / turns.share();
}

void FrameworkSampler::take_in(Scenario& record, const Slot& slot, Side side, const Yield& yield) {
  const Common& benchmark = benchmarks_[slot.benchmark];
  const auto own = yield.turns.find(benchmark.order.benchmark);
  const process::Turns& turns = own != yield.turns.end() ? own->second : yield.exit.turns;
  Sample& sample = sample_in(*slot.pair, side);
  sample.escaped |= yield.exit.escaped;
  double timed_ms = 0;
  for (const Metric& metric : benchmark.metrics.value_or(std::vector<Metric>{})) {
    const formats::Observed* observed = yield.results.find(metric.name);
    if (observed == nullptr || observed->metric.unit != metric.unit) continue;
    // Repetitions inside one process are one observation. Their median would pick those that no
    // turn cut into.
    const Reading reading{observed->mean(),
                          factor_of(slot, side, metric, *observed, turns, yield.exit)};
    if (metric.quantity == "time" && metric.unit == "ms")
      timed_ms += reading.real() * observed->calls;
    table_.put(record, sample, metric, {reading});
  }
  // An unknown harness may report something only now and then.
  for (const auto& observed : yield.results.series()) {
    if (framework_.is_unknown && !record.benchmarks.has(valid_utf8(observed.benchmark)))
      formats::list_incomparable(observed.metric, record);
  }
  if (benchmark.order.dose.runs_in_parallel()) {
    Usage usage;
    usage.add(yield.exit);
    sample.threads = usage.threads();
    sample.cpus_used = usage.cpu_ms / (slot.pair->lockstep ? turns.own_ms : usage.wall_ms);
  }
  if (!slot.pair->lockstep) return;
  // One that runs for a time waits and warms up at its own pace, so the whole process is its
  // measure.
  const bool is_known =
      timed_ms > 0 && !framework_.is_unknown &&
      (rig_.find(side, benchmark.order.benchmark)->takes_count || timed_ms < kShortestLockstepMs);
  span_at(sample, slot.place) = span_of(turns, is_known ? timed_ms : turns.own_ms);
}

Order FrameworkSampler::order_behind(const Metric& metric) const {
  const auto benchmark = std::ranges::find_if(benchmarks_, [&](const Common& one) {
    return one.metrics && std::ranges::count(*one.metrics, metric.name, &Metric::name) > 0;
  });
  if (benchmark == benchmarks_.end()) throw RunError("{} has not run", quote(metric.name));
  return benchmark->order;
}

Exercise FrameworkSampler::exercise(const Metric& metric, Side side, Workout workout) {
  Order order = order_behind(metric);
  Dose& dose = order.dose;
  // Both runs need their very count.
  dose.is_parallel = false;
  dose.readings = 1;
  dose.warm_ups = std::max<std::size_t>(dose.warm_ups, 1);
  const auto shorten_to = [&](std::uint64_t most) {
    const std::uint64_t shorter = dose.iterations > most ? 1 + dose.iterations / most : 1;
    dose.reading_ms /= static_cast<double>(shorter);
    dose.iterations = std::min(dose.iterations, most);
    return shorter;
  };
  dose.warm_ups *= std::min<std::size_t>(shorten_to(framework_.most_counted_calls / 2), 100);
  shorten_to(workout.most_calls / 2);
  if (workout.is_longer) {
    dose.iterations *= 2;
    dose.reading_ms *= 2;
  } else if (launcher_.spec().traits().counters == Counters::kGo) {
    // Go rounds down what it gives for a call, which loses nothing of a single one.
    dose.iterations = 1;
    dose.reading_ms = 1e-5;
  }
  const Yield yield = rig_.run_counted(side, {order});
  const formats::Observed* observed = yield.results.find(metric.name);
  if (observed == nullptr)
    throw SideFailure(side, fmt::format("gave no result for {}", quote(metric.name)));
  Exercise exercise{.window = rig_.window(side), .passes = dose.warm_ups + 1};
  const Readings readings = observed->pooled();
  for (std::size_t i = 0; i < readings.size(); ++i) {
    const double calls = std::max(observed->counts.at(i), 1.0);
    exercise.readings.push_back({cost_of(observed->metric, readings[i]) * calls, calls});
  }
  rig_.driver(side).describe(yield.results, observed->benchmark, exercise);
  return exercise;
}

std::optional<Rehearsal> FrameworkSampler::rehearse(const Metric& metric, Side side) {
  if (framework_.is_unknown) throw RunError("one benchmark cannot be run alone");
  // Enough that the framework's own start is the smaller part.
  constexpr std::size_t kReadings = 8;
  Order order = order_behind(metric);
  const frameworks::Call& call = *rig_.find(side, order.benchmark);
  Dose& dose = order.dose;
  if (dose.iterations != 1 && !call.is_as_written) {
    const std::size_t longer = std::max(kReadings / dose.readings, std::size_t{2});
    // A parallel one is left to find its count, so its calls are not known.
    dose.iterations *= dose.is_parallel ? 0 : longer;
    dose.reading_ms *= static_cast<double>(longer);
    dose.warm_ups = (dose.warm_ups + longer - 1) / longer;
  }
  const Yield yield = rig_.run_alone(side, {order});
  const formats::Observed* observed = rig_.speed_of(side, order.benchmark, yield.results);
  if (observed == nullptr || observed->metric.quantity != "time") return std::nullopt;
  Rehearsal rehearsal{.focus = std::string(framework_.timed_function)};
  const auto window = rig_.window(side);
  if (window) std::tie(rehearsal.began, rehearsal.ended) = *window;
  if (call.takes_count && dose.iterations > 0 && (window || dose.context.empty())) {
    rehearsal.calls = static_cast<std::uint64_t>(observed->calls) +
                      (window ? 0 : dose.warm_ups * dose.iterations);
  } else {
    rehearsal.ms_per_call = cost_of(observed->metric, observed->mean());
  }
  return rehearsal;
}

void FrameworkSampler::sample(Scenario& record, Batch batch) {
  launcher_.begin_pair();
  std::vector<Slot> slots = slots_of(record, batch, benchmarks_.size());
  const bool is_first = !benchmarks_[slots.front().benchmark].metrics;
  if (!is_first) launcher_.random().shuffle(slots);
  Orders all;
  std::map<std::string, const Slot*> by_name;
  for (const auto& slot : slots)
    by_name[all.emplace_back(benchmarks_[slot.benchmark].order).benchmark] = &slot;
  for (const auto& orders : rig_.by_process(all)) {
    const Slot& any = *by_name[orders.front().benchmark];
    const PerSide<Yield> yields =
        run(record, *any.pair, orders, is_first && orders.front().dose.runs_in_parallel());
    for (const auto& order : orders) {
      const Slot& slot = *by_name[order.benchmark];
      if (is_first) get_to_know(record, slot, yields);
      for (const Side side : order_of(record, *slot.pair))
        take_in(record, slot, side, yields[side]);
    }
  }
}

}  // namespace benchpair
