#include "runner/measures/launcher.hpp"

#include <sched.h>

#include <algorithm>

#include "common/support/inert.hpp"
#include "runner/measures/session.hpp"
#include "runner/process/affinity.hpp"
#include "runner/process/confinement.hpp"

namespace benchpair {

std::vector<int> choose_cpus(const ScenarioSpec& spec) {
  if (!spec.pinned || !process::can_pin()) return {};
  // The kernel started us on an idle CPU if it had one, so two runs on one machine seldom meet.
  static const int started_on = sched_getcpu();
  std::vector<int> cpus = process::allowed_cpus();
  const auto first = std::ranges::find(cpus, spec.cpu.value_or(started_on));
  if (first == cpus.end() && spec.cpu) {
    Strings allowed;
    for (const int cpu : cpus) allowed.push_back(std::to_string(cpu));
    throw InputError("--cpu {} is not one of the CPUs allowed here: {}", *spec.cpu,
                     join(allowed, ", "));
  }
  if (spec.cpus > std::ssize(cpus))
    throw InputError("scenario {} asks for {} CPUs, but {} are allowed here", quote(spec.name),
                     spec.cpus, cpus.size());
  std::rotate(cpus.begin(), first, cpus.end());
  cpus.resize(static_cast<std::size_t>(spec.cpus));
  return cpus;
}

Launcher::Launcher(const ScenarioSpec& spec, Folders folders, process::Supervisor& supervisor,
                   std::uint64_t seed)
    : spec_(spec),
      folders_(std::move(folders)),
      supervisor_(&supervisor),
      conditions_{{.timeout_seconds = spec.timeout_seconds,
                   .count_instructions = spec.instructions == Instructions::kCounters},
                  choose_cpus(spec)},
      random_(seed, "launches " + spec.name) {
  // Reading a command's output must not take time from it.
  std::vector<int> others = process::allowed_cpus();
  std::erase_if(others, [&](int cpu) { return std::ranges::count(conditions_.cpus, cpu) > 0; });
  process::pin_to(others.empty() ? process::allowed_cpus() : others);
  begin_pair();
}

Observation Launcher::observe(Instruments instruments, const std::function<void()>& work) {
  Observation observation;
  const auto install = [&](Instruments wanted, Observation* into) {
    instruments_ = std::move(wanted);
    observation_ = into;
  };
  install(std::move(instruments), &observation);
  try {
    work();
  } catch (...) {
    install({}, nullptr);
    throw;
  }
  install({}, nullptr);
  return observation;
}

std::vector<Size> Launcher::sizes() const {
  return spec_.sizes.empty() ? std::vector<Size>(1)
                             : std::vector<Size>(spec_.sizes.begin(), spec_.sizes.end());
}

void Launcher::begin_pair() {
  constexpr std::size_t kPage = 4096;
  // The environment's size moves the stack, and Python's hash seed its dictionaries. Either can
  // change the time by more than the code does, so both sides of a pair get the same draw.
  pair_environment_["BENCHPAIR_PADDING"] = std::string(random_.below(kPage), 'x');
  const auto hash_seed = 1'000'000'000 + random_.below(1'000'000'000);
  if (!inherited_environment().contains("PYTHONHASHSEED"))
    pair_environment_["PYTHONHASHSEED"] = std::to_string(hash_seed);
}

process::Command Launcher::for_this_pair(Side side, process::Command command) const {
  const process::Command fresh = this->command(side);
  command.file_log = fresh.file_log;
  for (const auto& drawn : pair_environment_)
    command.environment[drawn.first] = fresh.environment.at(drawn.first);
  return command;
}

Variables Launcher::variables(Side side, Size size) const {
  Variables variables = folders_.variables(side);
  variables.insert(spec_.parameters.begin(), spec_.parameters.end());
  if (ports_[side] != 0) variables["port"] = std::to_string(ports_[side]);
  if (size) variables["size"] = std::to_string(*size);
  return variables;
}

process::Command Launcher::command_of(const std::string& text, Side side, Size size) const {
  const Variables values = variables(side, size);
  // A framework's command gets flags added, so it is always words.
  const bool shell = spec_.shell && (!spec_.traits().adds_flags() || text != spec_.commands[side]);
  process::Command command{
      .words = command_words(text, values, shell),
      .directory = folders_.sides[side],
      .environment = {
          {"TZ", "UTC"}, {"NODE_DISABLE_COMPILE_CACHE", "1"}, {"PWD", folders_.sides[side]}}};
  command.environment.insert(pair_environment_.begin(), pair_environment_.end());
  for (auto& [name, value] : folders_.environment(side, spec_.environment, values))
    command.environment[name] = std::move(value);
  command.file_log = instruments_.file_logs[side];
  if (!spec_.input.empty()) command.input = command.directory / fill(spec_.input, values);
  for (const auto& [name, value] : take_assignments(command.words))
    command.environment[name] = value;
  return command;
}

void Launcher::run_hooks(std::string_view what, const Strings& hooks, Side side, Size size) const {
  for (const auto& hook : hooks) {
    process::Command command = command_of(hook, side, size);
    command.input.clear();
    command.file_log.clear();
    const auto outcome = process::run_lingering(command, spec_.timeout_seconds);
    if (!outcome.succeeded())
      throw SideFailure(side, fmt::format("failed in {}: {} {}{}", what, quote(hook),
                                          outcome.describe(), outcome.last_words()));
  }
}

process::Outcome Launcher::run(Side side, const process::Command& command, Size size) const {
  return run(side, command, conditions(), size);
}

process::Outcome Launcher::run(Side side, const process::Command& command,
                               const process::Conditions& conditions, Size size) const {
  return Session(*this, {side}, {command}, conditions, *supervisor_, size).finish().front();
}

bool Launcher::has_more_cpus() const {
  return conditions_.cpus.size() == 1 && process::allowed_cpus().size() > 1;
}

process::Conditions Launcher::conditions_on_all_cpus() const {
  process::Conditions all = conditions();
  if (has_more_cpus()) all.cpus.clear();
  return all;
}

process::Conditions Launcher::conditions() const {
  process::Conditions conditions = conditions_;
  conditions.limits.count_threads = instruments_.counts_threads;
  return conditions;
}

process::Conditions Launcher::lockstep_conditions(const Scenario& record, const Pair& pair) const {
  process::Conditions conditions = conditions_;
  conditions.limits.stand_in = spec_.traits().times_itself();
  if (pair.phase != Phase::kPilot) return conditions;
  // Sides that deadlock each other must not cost the whole timeout.
  double seconds = 0;
  for (const auto& earlier : record.pairs) seconds += earlier.seconds;
  conditions.limits.timeout_seconds = std::min(spec_.timeout_seconds, 2 + 5 * seconds);
  return conditions;
}

void Launcher::require_success(Side side, const process::Command& command,
                               const process::Outcome& outcome) const {
  const bool exited = outcome.exit.ending == process::Ending::kExited && !outcome.flooded;
  if (command.ready_text.empty()
          ? exited && std::ranges::count(spec_.exit_codes, outcome.exit.code) > 0
          : outcome.ready.has_value())
    return;
  std::string what = outcome.describe();
  if (outcome.exit.ending == process::Ending::kNotStarted) {
    what += " (" + quote(command.words.front()) + ")";
  } else if (!command.ready_text.empty()) {
    what =
        fmt::format("never printed {} on standard output: it {}", quote(command.ready_text), what);
  }
  throw SideFailure(side, what + outcome.last_words());
}

std::string Launcher::neutral(std::string_view output) const {
  std::string text(output);
  const auto replace = [&](const PerSide<fs::path>& paths, std::string_view with) {
    for (const Side side : kSides) {
      text = replace_all(text, paths[side].native(), with);
      // As in the name of a Go benchmark.
      text = replace_all(text, replace_all(paths[side].native(), " ", "_"), with);
    }
  };
  replace(folders_.sides, "{dir}");
  for (const char* name : {"HOME", "TMPDIR"}) {
    if (const auto& [base, head] = folders_.own; base.contains(name) && head.contains(name))
      replace({base.at(name), head.at(name)}, fmt::format("${}", name));
  }
  if (const auto tops = folders_.tops(); tops.base != folders_.sides.base) replace(tops, "{top}");
  return text;
}

}  // namespace benchpair
