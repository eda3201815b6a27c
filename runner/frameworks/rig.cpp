#include "runner/frameworks/rig.hpp"

#include <algorithm>
#include <cmath>

#include "common/checks/harness_figure.hpp"
#include "common/support/inert.hpp"
#include "runner/measures/session.hpp"

namespace benchpair::frameworks {
namespace {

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

Strings benchmarks_of(const Orders& orders) {
  Strings names;
  for (const auto& order : orders) names.push_back(order.benchmark);
  return names;
}

}  // namespace

Context Rig::context(Side side) {
  return {launcher_, side, scratch_.path() / name_of(side), build_seconds_, compilations_[side]};
}

void Rig::list(Side side) {
  fs::create_directories(context(side).scratch);
  Listed& own = sides_[side] = {framework_.drive(context(side))};
  try {
    own.listing = own.driver->list(launcher_.command(side));
  } catch (const InputError& error) {
    throw SideFailure(side, fmt::format("gave a listing that cannot be read: {}", error.what()));
  }
  for (const auto& call : own.listing.calls) {
    // A name may hold the path of an input, which is in each side's own folder.
    const std::string& name = own.names.emplace_back(launcher_.neutral(call.name));
    if (own.places.emplace(name, own.names.size() - 1).second && call.is_benchmark)
      own.benchmarks.push_back(name);
  }
  if (own.benchmarks.empty())
    throw NoBenchmark(side,
                      fmt::format("has no {} benchmark to run", launcher_.spec().traits().name));
}

bool Rig::errs(Side side, const std::string& benchmark) const {
  const Call* call = find(side, benchmark);
  return call != nullptr && std::ranges::count(sides_[side].listing.erring, call->name) > 0;
}

void Rig::skip_common_errors(const std::vector<Side>& sides) {
  for (const auto& name : Strings(sides_.head.benchmarks)) {
    if (!std::ranges::all_of(sides, [&](Side side) { return errs(side, name); })) continue;
    leave_out(name);
    for (const Side side : sides) {
      std::erase(sides_[side].benchmarks, name);
      sides_[side].listing.skipped.push_back(name);
    }
  }
}

formats::Catalog Rig::catalog(Side side) const {
  formats::Catalog catalog;
  for (const auto& name : benchmarks(side)) catalog.benchmarks[name];
  for (const auto& name : sides_[side].listing.skipped)
    catalog.skipped.insert(launcher_.neutral(name));
  return catalog;
}

const Call* Rig::find(Side side, const std::string& name) const {
  const auto place = sides_[side].places.find(name);
  return place == sides_[side].places.end() ? nullptr : &sides_[side].listing.calls[place->second];
}

bool Rig::is_result_of(Side side, const std::string& benchmark, const std::string& name) const {
  // A filter may let a similar name through, and context and a shared process run others too.
  // A listing may cut a name short, and a result may be numbered.
  return name == benchmark ||
         (find(side, name) == nullptr &&
          (framework_.is_unknown || name.starts_with(benchmark.substr(0, benchmark.rfind("...")))));
}

const formats::Observed* Rig::speed_of(Side side, const std::string& benchmark,
                                       const formats::Results& results) const {
  if (const formats::Observed* time = results.find(valid_utf8(benchmark))) return time;
  const auto found = std::ranges::find_if(results.series(), [&](const formats::Observed& observed) {
    return observed.metric.is_time() && is_result_of(side, benchmark, observed.benchmark);
  });
  return found == results.series().end() ? nullptr : &*found;
}

Strings Rig::before(const std::string& benchmark) const {
  const Listed& head = sides_.head;
  const std::size_t place = head.places.at(benchmark);
  const Call& own = head.listing.calls[place];
  Strings names;
  for (std::size_t i = 0; i < place; ++i) {
    if (head.listing.calls[i].process == own.process && !left_out_.contains(head.names[i]))
      names.push_back(head.names[i]);
  }
  return names;
}

std::vector<Orders> Rig::by_process(const Orders& orders) const {
  if (framework_.manner.shares_processes) {
    std::vector<Orders> both(2);
    for (const auto& order : orders) both[order.dose.on_all_cpus ? 1 : 0].push_back(order);
    std::erase_if(both, [](const Orders& some) { return some.empty(); });
    return both;
  }
  std::vector<Orders> each;
  for (const auto& order : orders) each.push_back({order});
  return each;
}

Dose Rig::in_passing(const std::string& benchmark, Dose dose) const {
  if (framework_.manner.shares_processes && passed_through_.contains(benchmark))
    dose.reading_ms = kPassingMs;
  dose.is_brief = dose.reading_ms <= kPassingMs;
  return dose;
}

void Rig::settle(const Order& order) {
  const Manner& manner = framework_.manner;
  if (manner.has_jit && manner.shares_processes && order.dose.iterations > 0 &&
      !order.dose.is_brief)
    settled_[order.benchmark] = order.dose;
}

Dose Rig::preceding(const std::string& benchmark, double ms) const {
  const auto settled = settled_.find(benchmark);
  if (settled == settled_.end()) {
    return ms > 0 ? in_passing(benchmark, {.reading_ms = ms, .readings = 0})
                  : Dose{.reading_ms = 0,
                         .readings = 0,
                         .is_brief = passed_through_.contains(benchmark)};
  }
  const Dose& own = settled->second;
  return {.iterations = own.iterations,
          .reading_ms = own.reading_ms,
          .warm_ups = own.warm_ups + static_cast<std::size_t>(std::ceil(ms / own.reading_ms)),
          .readings = 0};
}

void Rig::hurry(Plan& plan) const {
  constexpr double kFewSteps = 15;
  if (passed_through_.empty() || framework_.manner.shares_processes) return;
  double& ms = plan.back().dose.reading_ms;
  ms = std::min(ms, std::max(kPassingMs, ms * kFewSteps / static_cast<double>(plan.size())));
}

Plan Rig::plan_of(Side side, const Orders& orders) const {
  const Listed& own = sides_[side];
  std::map<std::size_t, Dose> doses;
  for (const auto& [benchmark, dose] : orders) doses[own.places.at(benchmark)] = dose;
  const std::size_t last = doses.rbegin()->first;
  for (const auto& [benchmark, dose] : orders) {
    for (const auto& name : dose.context) {
      if (const auto place = own.places.find(name);
          place != own.places.end() && place->second < last)
        doses.try_emplace(place->second, preceding(name, framework_.manner.own_run_ms));
    }
  }
  // Or a benchmark would lose what the earlier ones left it as soon as those have their verdicts.
  std::set<std::string_view> files;
  for (std::size_t i = last + 1; framework_.manner.shares_processes && i-- > 0;) {
    const Call& call = own.listing.calls[i];
    if (doses.contains(i)) {
      files.insert(call.file);
    } else if (call.is_benchmark && files.contains(call.file) &&
               !left_out_.contains(own.names[i])) {
      doses[i] = preceding(own.names[i], 0);
    }
  }
  Plan plan;
  for (auto& [place, dose] : doses) plan.push_back({&own.listing.calls[place], std::move(dose)});
  return plan;
}

Command Rig::ready(Side side, const Command& command) {
  remove_tree(context(side).results());
  remove_tree(context(side).window());
  return launcher_.for_this_pair(side, command);
}

formats::Results Rig::read(Side side, const Step& last, const process::Outcome& outcome) const {
  try {
    auto results = driver(side).read(outcome.output, last);
    if (!results.failure().empty())
      throw SideFailure(side, "benchmark " + results.failure() + outcome.last_words());
    results.rename([&](const std::string& name) { return launcher_.neutral(name); });
    return results;
  } catch (const InputError& error) {
    throw SideFailure(side, fmt::format("left no results that can be read: {}{}", error.what(),
                                        outcome.last_words()));
  }
}

std::optional<Yield> Rig::run(Side side, const Plan& plan, const Command& command, double deadline,
                              bool counts_threads) {
  process::Conditions conditions =
      plan.back().dose.on_all_cpus ? launcher_.conditions_on_all_cpus() : launcher_.conditions();
  conditions.limits.count_threads |= counts_threads;
  double& timeout = conditions.limits.timeout_seconds;
  timeout *= static_cast<double>(plan.size());
  const double left = deadline - now();
  if (left <= 0) return std::nullopt;
  const bool is_cut = !std::isinf(left) && (timeout == 0 || left < timeout);
  if (is_cut) timeout = left;
  Session session(launcher_, {side}, {ready(side, command)}, conditions, launcher_.supervisor());
  const process::Outcome& outcome = session.running().finish().front();
  if (outcome.exit.ending == process::Ending::kTimedOut) {
    if (is_cut) return std::nullopt;
    if (plan.size() == 1 && !framework_.is_unknown)
      throw SideFailure(
          side, fmt::format("benchmark {} {}", quote(plan.back().call->name), outcome.describe()));
  }
  session.finish();
  return Yield{read(side, plan.back(), outcome), outcome.exit};
}

Yield Rig::run_alone(Side side, const Orders& orders, bool counts_threads) {
  const Plan plan = plan_of(side, orders);
  return run(side, plan, driver(side).dosed(plan, false), HUGE_VAL, counts_threads)
      .value_or(Yield{});
}

Yield Rig::run_counted(Side side, const Orders& orders) {
  const Plan plan = plan_of(side, orders);
  return run(side, plan, driver(side).counted(plan), HUGE_VAL).value_or(Yield{});
}

tuning::Traces Rig::run_bare(Side side, const Orders& orders, double seconds) {
  Plan plan;
  for (const auto& [benchmark, dose] : orders) plan.push_back({find(side, benchmark), dose});
  tuning::Traces traces;
  const auto yield =
      run(side, plan, driver(side).dosed(plan, false), std::min(deadline_, now() + seconds));
  if (!yield) throw SideFailure(side, "had no time left");
  add_traces(side, benchmarks_of(orders), yield, traces);
  return traces;
}

PerSide<Yield> Rig::run_in_lockstep(const std::vector<Side>& sides, const Orders& orders,
                                    const process::Conditions& conditions) {
  PerSide<Plan> plans;
  std::vector<Command> commands;
  for (const Side side : sides)
    commands.push_back(ready(side, driver(side).dosed(plans[side] = plan_of(side, orders), true)));
  Session session(launcher_, sides, commands, conditions, launcher_.supervisor());
  PerSide<std::map<std::string, process::Turns>> turns;
  if (!commands.front().talks_in.empty()) follow_meetings(session, turns);
  const auto& outcomes = session.finish();
  PerSide<Yield> yields;
  for (std::size_t i = 0; i < sides.size(); ++i) {
    Yield& yield =
        yields[sides[i]] = {read(sides[i], plans[sides[i]].back(), outcomes[i]), outcomes[i].exit};
    for (const auto& [name, own] : turns[sides[i]]) yield.turns[launcher_.neutral(name)] = own;
  }
  return yields;
}

std::optional<std::pair<Clock::time_point, Clock::time_point>> Rig::window(Side side) {
  const Strings ends = split(text_if_any(context(side).window()));
  if (ends.size() != 2) return std::nullopt;
  const auto time = [](const std::string& word) {
    return Clock::time_point(std::chrono::nanoseconds(parse_unsigned(word).value_or(0)));
  };
  return std::pair(time(ends[0]), time(ends[1]));
}

void Rig::add_traces(Side side, const Strings& benchmarks, const std::optional<Yield>& yield,
                     tuning::Traces& traces) const {
  for (const auto& name : benchmarks) {
    tuning::Trace& trace = traces[name];
    trace.process_ms = yield ? process::milliseconds(yield->exit.ended - yield->exit.started) /
                                   static_cast<double>(benchmarks.size())
                             : HUGE_VAL;
    const formats::Observed* observed = yield ? speed_of(side, name, yield->results) : nullptr;
    if (observed == nullptr) continue;
    for (const double value : observed->pooled())
      trace.costs.push_back(cost_of(observed->metric, value));
    trace.counts =
        observed->metric.quantity == "time" ? observed->counts : Readings(trace.costs.size());
    trace.wall_ms = observed->wall_ms;
  }
}

tuning::Traces Rig::run_dosed(Side side, const Orders& orders) {
  for (const auto& order : orders) {
    if (!order.dose.is_series) settle(order);
  }
  tuning::Traces traces;
  for (const auto& some : by_process(orders)) {
    const Plan plan = plan_of(side, some);
    add_traces(side, benchmarks_of(some),
               run(side, plan, driver(side).dosed(plan, false), deadline_), traces);
  }
  return traces;
}

tuning::Traces Rig::run_own_way(Side side, const Orders& orders) {
  tuning::Traces traces;
  for (const auto& some : by_process(orders)) {
    Plan plan = plan_of(side, some);
    plan.back().dose.on_all_cpus = true;
    hurry(plan);
    add_traces(side, benchmarks_of(some), run(side, plan, driver(side).own_way(plan), deadline_),
               traces);
  }
  return traces;
}

tuning::Traces Rig::run_suite(Side side, const Strings& wanted, double ms) {
  try {
    return run_in_order(side, wanted, ms);
  } catch (const SideFailure&) {
    // A plain test that crashes or hangs is for the project's own test run to report.
    const std::size_t known = left_out_.size();
    for (const auto& [name, place] : sides_[side].places) {
      if (!sides_[side].listing.calls[place].is_benchmark) leave_out(name);
    }
    if (left_out_.size() == known) throw;
    return run_in_order(side, wanted, ms);
  }
}

tuning::Traces Rig::run_in_order(Side side, const Strings& wanted, double ms) {
  const Listed& own = sides_[side];
  // By the harness's process.
  std::map<std::size_t, std::size_t> ends;
  for (const auto& name : wanted) {
    std::size_t& end = ends[find(side, name)->process];
    end = std::max(end, own.places.at(name) + 1);
  }
  // By ours.
  std::map<std::size_t, std::pair<Plan, Strings>> runs;
  for (std::size_t i = 0; i < own.names.size(); ++i) {
    const Call& call = own.listing.calls[i];
    if (i >= ends[call.process] || left_out_.contains(own.names[i])) continue;
    auto& [plan, names] = runs[framework_.manner.shares_processes ? 0 : call.process];
    const bool is_wanted = std::ranges::count(wanted, own.names[i]) > 0;
    plan.push_back({&call, in_passing(is_wanted ? "" : own.names[i],
                                      {.reading_ms = ms, .on_all_cpus = true})});
    if (call.is_benchmark) names.push_back(own.names[i]);
  }
  tuning::Traces traces;
  for (auto& [process, one] : runs) {
    auto& [plan, names] = one;
    hurry(plan);
    add_traces(side, names, run(side, plan, driver(side).own_way(plan), deadline_), traces);
  }
  return traces;
}

}  // namespace benchpair::frameworks
