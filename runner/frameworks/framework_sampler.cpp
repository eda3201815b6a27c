#include "runner/frameworks/framework_sampler.hpp"

#include <algorithm>
#include <cmath>

#include "common/artifact/gates.hpp"
#include "common/support/inert.hpp"
#include "runner/measures/session.hpp"

namespace benchpair {
namespace {

MetricClock clock_of(const frameworks::Framework& framework, const Metric& metric) {
  if (!framework.rates_use_cpu_time || metric.better != Direction::kHigher)
    return likely_clock(metric);
  const bool on_stopwatch =
      contains(metric.name, "/real_time") || contains(metric.name, "/manual_time");
  return on_stopwatch ? MetricClock::kStopwatch : MetricClock::kCpu;
}

/// What makes a reading of a known framework a real one.
double lockstep_factor(const Metric& metric, const formats::Observed& observed,
                       const process::Turns& turns) {
  if (metric.clock != MetricClock::kStopwatch) return 1;
  const double share = turns.share(metric.unit == "ms" ? observed.total : 0);
  return metric.kind() == MetricKind::kTime ? share : 1 / share;
}

/// Notes it in the record, if so.
bool is_excluded(Scenario& record, const std::string& benchmark) {
  const bool is_skipped = rule_for(record.decision, benchmark).treatment == Treatment::kSkip;
  if (is_skipped) record.benchmarks.named(valid_utf8(benchmark)).presence = Presence::kExcluded;
  return is_skipped;
}

formats::Catalog catalog_of_listing(const frameworks::Listing& listing) {
  formats::Catalog catalog{.skipped = {listing.skipped.begin(), listing.skipped.end()}};
  for (const auto& [name, call] : listing.calls) catalog.benchmarks[name];
  return catalog;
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

/// Lets both sides run from one meeting to the next, and notes the turns of each timed part.
void follow_meetings(Session& session, PerSide<std::map<std::string, process::Turns>>& turns) {
  process::Running& running = session.running();
  PerSide<std::optional<std::string>> last{"", ""};
  while (last.base || last.head) {
    for (std::size_t place = 0; place < 2; ++place) {
      const Side side = session.sides()[place];
      if (!last[side]) continue;
      const std::string begun = *std::exchange(last[side], running.hear(place));
      if (!begun.empty()) turns[side][begun] = running.exit(place).turns;
    }
    for (std::size_t place = 0; place < 2; ++place) running.tell(place, "");
  }
}

}  // namespace

frameworks::Context FrameworkSampler::context(Side side) {
  return {launcher_, side, scratch_.path() / name_of(side), build_seconds_, compilations_[side]};
}

void FrameworkSampler::list(Side side) {
  fs::create_directories(context(side).scratch);
  frameworks::Listing listed = framework_.list(context(side), launcher_.command(side));
  // A name may hold the path of an input, which is in each side's own folder.
  listings_[side] = {};
  for (auto& [name, call] : listed.calls) {
    call.name = name;
    listings_[side].calls.emplace(launcher_.neutral(name), std::move(call));
  }
  for (const auto& name : listed.skipped)
    listings_[side].skipped.push_back(launcher_.neutral(name));
  if (listings_[side].calls.empty())
    throw SideFailure(side,
                      fmt::format("has no {} benchmark to run", launcher_.spec().traits().name));
}

process::Command FrameworkSampler::command_for(Side side, const frameworks::Plan& plan,
                                               bool lockstep) {
  remove_tree(context(side).results());
  const auto& [name, iterations] = plan.front();
  const frameworks::Call& call = listings_[side].calls.at(name);
  process::Command command = launcher_.for_this_pair(side, call.command);
  if (iterations > 0) command = frameworks::with(command, call.counted(iterations));
  if (!shares_processes()) return command;
  if (lockstep) command.talks_in = context(side).scratch;
  frameworks::Plan own = plan;
  for (auto& entry : own) entry.first = listings_[side].calls.at(entry.first).name;
  return framework_.together(context(side), command, own);
}

formats::Results FrameworkSampler::read(Side side, const process::Outcome& outcome) {
  try {
    auto results = framework_.read(context(side), outcome.output);
    if (!results.failure().empty())
      throw SideFailure(side, "benchmark " + results.failure() + outcome.last_words());
    results.rename([&](const std::string& name) { return launcher_.neutral(name); });
    return results;
  } catch (const InputError& error) {
    throw SideFailure(side, fmt::format("left no results that can be read: {}{}", error.what(),
                                        outcome.last_words()));
  }
}

std::string FrameworkSampler::probe(Side side) {
  list(side);
  const auto command = command_for(side, {{listings_[side].calls.begin()->first, 0}}, false);
  return read(side, launcher_.run(side, command)).format();
}

formats::Catalog FrameworkSampler::survey(Side side) {
  list(side);
  if (framework_.lists_by_running) return catalog_of_listing(listings_[side]);
  formats::Catalog catalog;
  for (const auto& [name, call] : listings_[side].calls) {
    if (rule_for(launcher_.spec().decision, name).treatment == Treatment::kSkip &&
        !framework_.is_unknown)
      continue;
    const auto command = command_for(side, {{name, call.counted ? 1 : 0}}, false);
    formats::Results results = read(side, launcher_.run(side, command));
    results.rename([&prefix = call.prefix](const std::string& own) { return prefix + own; });
    formats::Catalog found = formats::catalog_of(results);
    catalog.benchmarks.merge(found.benchmarks);
    catalog.skipped.merge(found.skipped);
  }
  return catalog;
}

void FrameworkSampler::start(Scenario& record) {
  for (const Side side : order_of(record, {.first = Side::kHead})) list(side);
  if (record.added) listings_.base = listings_.head;
  formats::list_unmatched({catalog_of_listing(listings_.base), catalog_of_listing(listings_.head)},
                          record);

  for (const auto& [name, call] : listings_.head.calls) {
    if (!listings_.base.calls.contains(name)) continue;
    if (!framework_.is_unknown && is_excluded(record, name)) continue;
    benchmarks_.push_back({name});
    if (stops_by_part(record)) record.parts.push_back(valid_utf8(name));
  }
  if (benchmarks_.empty())
    throw RunError(
        "the sides have no benchmark in common{}",
        std::ranges::count(record.benchmarks, Presence::kExcluded, &Benchmark::presence) > 0
            ? " that `benchmarks` does not skip"
            : "");
}

PerSide<FrameworkSampler::Yield> FrameworkSampler::run(const Scenario& record,
                                                       std::span<const Slot> slots) {
  const Pair& pair = *slots.front().pair;
  frameworks::Plan plan;
  for (const auto& slot : slots)
    plan.emplace_back(benchmarks_[slot.benchmark].name, benchmarks_[slot.benchmark].iterations);
  const std::vector<Side> order = order_of(record, pair);
  PerSide<Yield> yields;
  if (!pair.lockstep) {
    for (const Side side : order) {
      const auto outcome = launcher_.run(side, command_for(side, plan, false));
      yields[side] = {read(side, outcome), outcome.exit};
    }
    if (record.added) yields.base = yields.head;
    return yields;
  }
  Session session(launcher_, order,
                  {command_for(order[0], plan, true), command_for(order[1], plan, true)},
                  launcher_.lockstep_conditions(record, pair), launcher_.supervisor());
  PerSide<std::map<std::string, process::Turns>> turns;
  if (shares_processes()) follow_meetings(session, turns);
  const auto& outcomes = session.finish();
  for (std::size_t i = 0; i < order.size(); ++i)
    yields[order[i]] = {read(order[i], outcomes[i]), outcomes[i].exit, std::move(turns[order[i]])};
  return yields;
}

bool FrameworkSampler::is_anothers(const std::string& benchmark,
                                   const formats::Observed& observed) const {
  // A filter may let a similar name through, and a shared process runs others too.
  const bool is_renamed = !listings_.head.calls.at(benchmark).prefix.empty();
  return !is_renamed && observed.benchmark != benchmark &&
         listings_.head.calls.contains(observed.benchmark);
}

void FrameworkSampler::require_result(Side side, const std::string& benchmark,
                                      const formats::Results& results) const {
  const auto is_own = [&](const formats::Observed& observed) {
    return !is_anothers(benchmark, observed);
  };
  if (results.skipped().contains(benchmark) || std::ranges::any_of(results.series(), is_own))
    return;
  throw SideFailure(
      side, framework_.is_unknown
                ? "printed no benchmark"
                : fmt::format("benchmark {} was listed, but gave no result", quote(benchmark)));
}

void FrameworkSampler::get_to_know(Scenario& record, const Slot& slot,
                                   const PerSide<Yield>& yields) {
  Common& benchmark = benchmarks_[slot.benchmark];
  auto& metrics = benchmark.metrics.emplace();
  double iterations = 0;
  for (const auto& head : yields.head.results.series()) {
    const formats::Observed* base = yields.base.results.find(head.metric.name);
    if (base == nullptr || is_anothers(benchmark.name, head)) continue;
    if (framework_.is_unknown && is_excluded(record, head.benchmark)) continue;
    if (base->metric.unit != head.metric.unit) {
      formats::list_incomparable(base->metric, record);
      continue;
    }
    Metric& metric = metrics.emplace_back(head.metric);
    metric.part = slot.pair->part;
    metric.benchmark = record.benchmarks.index_of(
        valid_utf8(listings_.head.calls.at(benchmark.name).prefix + head.benchmark));
    metric.clock = clock_of(framework_, metric);
    if (const std::string lack = formats::lacking_direction(record, metric); !lack.empty())
      throw RunError("{}", lack);
    // The slower side decides, or a large regression would make the readings endless.
    const double calls =
        framework_.is_unknown
            ? likely_calls(head, yields.head.results.series().size(), yields.head.exit)
            : std::min(base->calls, head.calls);
    if (calls >= 1) metric.repetitions = static_cast<std::uint64_t>(std::min(calls, 1e15));
    if (metric.quantity != "time" || metric.unit != "ms" || calls < 1) continue;
    const double fitting = frameworks::kReadingMs / std::max({base->mean(), head.mean(), 1e-7});
    const double repeats = shares_processes() ? 1 : static_cast<double>(head.pooled().size());
    iterations = std::max({iterations, calls / repeats, fitting});
  }
  for (const Side side : kSides) require_result(side, benchmark.name, yields[side].results);
  for (const Side side : kSides) note_caveats(record, yields[side].results);
  const auto can_count = [&](Side side) {
    return listings_[side].calls.at(benchmark.name).counted != nullptr;
  };
  if (std::ranges::all_of(kSides, can_count))
    benchmark.iterations = static_cast<std::uint64_t>(std::ceil(std::min(iterations, 1e9)));
  if (!shares_processes())
    formats::list_unmatched(
        {formats::catalog_of(yields.base.results), formats::catalog_of(yields.head.results)},
        record);
}

void FrameworkSampler::take_in(Scenario& record, const Slot& slot, Side side, const Yield& yield) {
  const Common& benchmark = benchmarks_[slot.benchmark];
  const auto own = yield.turns.find(listings_[side].calls.at(benchmark.name).name);
  const process::Turns& turns = own != yield.turns.end() ? own->second : yield.exit.turns;
  Sample& sample = sample_in(*slot.pair, side);
  sample.escaped |= yield.exit.escaped;
  double timed_ms = 0;
  for (Metric metric : benchmark.metrics.value_or(std::vector<Metric>{})) {
    const formats::Observed* observed = yield.results.find(metric.name);
    if (observed == nullptr || observed->metric.unit != metric.unit) continue;
    // Repetitions inside one process are one observation. Their median would pick those that no
    // turn cut into.
    const double value = observed->mean();
    const Reading reading{value, framework_.is_unknown
                                     ? clock_.factor_of_mean(*slot.pair, side, metric, value, turns)
                                     : lockstep_factor(metric, *observed, turns)};
    if (metric.quantity == "time" && metric.unit == "ms")
      timed_ms += reading.real() * observed->calls;
    metric.name.insert(0, listings_.head.calls.at(benchmark.name).prefix);
    table_.put(record, sample, std::move(metric), {reading});
  }
  // An unknown harness may report something only now and then.
  for (const auto& observed : yield.results.series()) {
    if (framework_.is_unknown && !record.benchmarks.has(valid_utf8(observed.benchmark)))
      formats::list_incomparable(observed.metric, record);
  }
  if (slot.pair->lockstep)
    span_at(sample, slot.place) =
        span_of(turns, timed_ms > 0 && benchmark.iterations > 0 ? timed_ms : turns.own_ms);
}

std::optional<Rehearsal> FrameworkSampler::rehearse(const Metric& metric, Side side) {
  if (framework_.is_unknown) throw RunError("one benchmark cannot be run alone");
  // Enough that the framework's own start is the smaller part.
  constexpr std::uint64_t kReadings = 8;
  const auto has_metric = [&](const Common& benchmark) {
    const std::string& prefix = listings_.head.calls.at(benchmark.name).prefix;
    return benchmark.metrics && std::ranges::any_of(*benchmark.metrics, [&](const Metric& own) {
             return prefix + own.name == metric.name;
           });
  };
  const auto benchmark = std::ranges::find_if(benchmarks_, has_metric);
  if (benchmark == benchmarks_.end()) return std::nullopt;
  const std::uint64_t iterations =
      benchmark->iterations * (benchmark->iterations > 1 ? kReadings : 1);
  const auto outcome =
      launcher_.run(side, command_for(side, {{benchmark->name, iterations}}, false));
  if (iterations > 0) return Rehearsal{iterations};
  const std::string& prefix = listings_.head.calls.at(benchmark->name).prefix;
  const formats::Results results = read(side, outcome);
  const formats::Observed* observed = results.find(metric.name.substr(prefix.size()));
  if (observed == nullptr || metric.unit != "ms") return std::nullopt;
  return Rehearsal{.ms_per_call = observed->mean()};
}

void FrameworkSampler::sample(Scenario& record, Batch batch) {
  launcher_.begin_pair();
  std::vector<Slot> slots = slots_of(record, batch, benchmarks_.size());
  const bool is_first = !benchmarks_[slots.front().benchmark].metrics;
  // In one process, the benchmarks keep their order, and so their shared fixtures.
  if (!is_first && !shares_processes()) launcher_.random().shuffle(slots);
  const std::size_t step = shares_processes() ? slots.size() : 1;
  for (std::size_t start = 0; start < slots.size(); start += step) {
    const auto some = std::span(slots).subspan(start, step);
    const PerSide<Yield> yields = run(record, some);
    for (const auto& slot : some) {
      if (is_first) get_to_know(record, slot, yields);
      for (const Side side : order_of(record, *slot.pair))
        take_in(record, slot, side, yields[side]);
    }
  }
}

}  // namespace benchpair
