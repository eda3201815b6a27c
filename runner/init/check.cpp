#include "common/support/log.hpp"
#include "runner/compare/compare.hpp"
#include "runner/frameworks/rig.hpp"
#include "runner/init/proposal.hpp"

namespace benchpair::init {
namespace {

/// Throws RunError.
std::string count_benchmarks(const ScenarioSpec& spec, const Workspace& workspace,
                             Proposal::Scenario& scenario, Strings& problems) {
  constexpr double kLongSeconds = 30;
  Launcher launcher(spec, workspace.folders(), measuring_supervisor(), 0);
  frameworks::Rig rig(launcher, frameworks::framework_for(spec.measure));
  const double began = rig.now();
  rig.list(Side::kHead);
  const double seconds = rig.now() - began;
  std::set<std::pair<std::size_t, std::string>> holders;
  for (const auto& name : rig.benchmarks(Side::kHead)) {
    const frameworks::Call& call = *rig.find(Side::kHead, name);
    holders.emplace(call.process, call.file);
  }
  scenario.benchmarks = rig.benchmarks(Side::kHead).size();
  if (seconds > std::max(kLongSeconds, 2 * static_cast<double>(scenario.benchmarks)))
    problems.push_back(fmt::format(
        "One call of each benchmark of '{}' takes {:.0f} s in all, and a verdict needs dozens. "
        "Leave the slow ones out, with the harness's own filter in `command`.",
        scenario.name, seconds));
  return fmt::format(
      "Found {}{} ({}).\n", count_of(scenario.benchmarks, "benchmark"),
      scenario.holder.empty() ? "" : " in " + count_of(holders.size(), scenario.holder),
      scenario.name);
}

std::string without_side(std::string_view message) {
  return replace_all(replace_all(message, "the head's ", "its "), "the head ", "it ");
}

}  // namespace

std::string check_suite(const Project& project, Proposal& proposal) {
  const Suite suite = parse_suite(suite_text(proposal), "bench.toml");
  const Sources sources{.head = project.source()};
  const TemporaryFolder scratch;
  Workspace workspace(suite, sources, scratch.path());
  try {
    workspace.build();
  } catch (const RunError& error) {
    proposal.problems.push_back(
        "Edit `install` or `build` in bench.toml, or install what they need: " +
        without_side(error.what()));
    return "";
  }
  std::string found;
  std::vector<Proposal::Scenario> kept;
  for (std::size_t i = 0; i < suite.scenarios.size(); ++i) {
    Proposal::Scenario& scenario = kept.emplace_back(proposal.scenarios[i]);
    log::info("listing the benchmarks of " + scenario.name);
    try {
      found += count_benchmarks(suite.scenarios[i], workspace, scenario, proposal.problems);
    } catch (const frameworks::NoBenchmark&) {
      kept.pop_back();
    } catch (const RunError& error) {
      proposal.problems.push_back(fmt::format(
          "Edit or delete the scenario '{}' in bench.toml, or add what it needs to `install`: {}",
          scenario.name, without_side(error.what())));
    }
  }
  proposal.scenarios = std::move(kept);
  return found;
}

}  // namespace benchpair::init
