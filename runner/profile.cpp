#include "runner/profile.hpp"

#include "common/report/figures.hpp"
#include "common/report/text.hpp"
#include "common/support/inert.hpp"
#include "runner/compare/compare.hpp"
#include "runner/compare/request.hpp"
#include "runner/measures/metric_table.hpp"
#include "runner/measures/worker_sampler.hpp"

namespace benchpair {
namespace {

/// Where one implementation's workloads are to be found.
struct Seat {
  Worker* worker = nullptr;
  std::size_t first_workload = 0;
  Strings workloads;

  [[nodiscard]] std::size_t index(const std::string& name) const {
    return first_workload + index_of(workloads, name);
  }
};

/// Two scripts can share a process. One script with two arguments cannot: its imports would be
/// shared.
bool can_share_process(const process::Command& base, const process::Command& head) {
  const auto script = [](const process::Command& command) {
    return command.directory / command.words.at(1);
  };
  const auto runs_script = [&](const process::Command& command) {
    return command.words.size() > 1 && fs::is_regular_file(script(command));
  };
  return runs_script(base) && runs_script(head) && base.words[0] == head.words[0] &&
         !fs::equivalent(script(base), script(head));
}

Strings medians(const std::vector<Seat>& seats, const std::string& workload, Size size) {
  constexpr std::size_t kRounds = 15;
  std::uint64_t repetitions = UINT64_MAX;
  for (const auto& seat : seats)
    repetitions = std::min(repetitions, seat.worker->calibrate(seat.index(workload), size));
  std::vector<stats::Values> times(seats.size());
  for (std::size_t turn = 0; turn < kRounds * seats.size(); ++turn) {
    const std::size_t next = (turn + turn / seats.size()) % seats.size();
    times[next].push_back(seats[next].worker->time(seats[next].index(workload), size, repetitions));
  }
  Strings cells{"  " + one_line(at_size({.name = workload}, size).name)};
  for (const auto& values : times) cells.push_back(report::amount(stats::median(values), "ms"));
  return cells;
}

void require_same_outputs(const Seat& base, const Seat& head, const std::vector<Size>& sizes) {
  require_workloads(Side::kBase, base.workloads, head.workloads);
  for (const auto& name : head.workloads) {
    for (const Size size : sizes) {
      if (base.worker->digest(base.index(name), size) ==
          head.worker->digest(head.index(name), size))
        continue;
      throw RunError(
          "the sides computed different results for {}, so their times are not comparable",
          quote(at_size({.name = name}, size).name));
    }
  }
}

std::string profile_scenario(const Launcher& launcher, bool two_sides) {
  process::Supervisor second_supervisor;
  Worker head(launcher, Side::kHead, launcher.supervisor());
  std::optional<Worker> base;
  const Strings workloads = head.workloads();
  require_workloads(Side::kHead, workloads, workloads);
  std::vector<Seat> seats{{&head, 0, workloads}};
  if (two_sides && head.can_load() &&
      can_share_process(launcher.command(Side::kBase), launcher.command(Side::kHead))) {
    head.load(launcher.command(Side::kBase));
    const Strings loaded(
        head.workloads().begin() + std::min(std::ssize(workloads), std::ssize(head.workloads())),
        head.workloads().end());
    if (!loaded.empty()) seats.insert(seats.begin(), {&head, workloads.size(), loaded});
  }
  if (two_sides && seats.size() == 1) {
    base.emplace(launcher, Side::kBase, second_supervisor);
    seats.insert(seats.begin(), {&*base, 0, base->workloads()});
  }
  if (two_sides) require_same_outputs(seats[0], seats[1], launcher.sizes());

  std::vector<Strings> rows{two_sides ? Strings{"  workload", "base", "head"}
                                      : Strings{"  workload", "median"}};
  for (const auto& name : workloads) {
    for (const Size size : launcher.sizes()) rows.push_back(medians(seats, name, size));
  }
  head.finish();
  if (base) base->finish();
  const char* how =
      base ? " (same outputs; two workers took turns)" : " (same outputs; both in one process)";
  return fmt::format("{}{}\n{}\n\n", one_line(launcher.spec().name), two_sides ? how : "",
                     join(report::align(rows), "\n"));
}

}  // namespace

cli::Command profile_command() {
  return {"bench-run profile",
          "Print one median for each of a worker's workloads: a quick look, with no verdict.",
          {"['BASE COMMAND'] 'COMMAND' [--baseline REV] [OPTION...]",
           "[--suite FILE] [--baseline REV] [OPTION...]"},
          cli::joined({suite_flags(),
                       side_flags(),
                       {{"measure", "worker", "The only measure that can be profiled"}}})};
}

int profile(const cli::Arguments& arguments) {
  Request request(arguments, {},
                  arguments.operands().empty() ? Overrides{} : Overrides{{"measure", {"worker"}}});
  Suite& suite = request.suite();
  std::erase_if(suite.scenarios,
                [](const ScenarioSpec& spec) { return spec.measure != Measure::kWorker; });
  if (suite.scenarios.empty())
    throw InputError("profile needs a scenario with measure = \"worker\"");
  const TemporaryFolder scratch;
  Workspace workspace(suite, request.sources(), scratch.path());
  workspace.start_over_if_astray([&] { workspace.build(); });
  for (const auto& spec : suite.scenarios) {
    const Launcher launcher(spec, workspace.folders(), measuring_supervisor(),
                            spec.seed.value_or(0));
    write_result({}, profile_scenario(launcher, request.has_two_sides(spec)));
  }
  write_result({},
               "These medians come from a single run of each worker: no interval, no verdict and "
               "no artifact. To decide, use bench-run.\n");
  return kExitPass;
}

}  // namespace benchpair
