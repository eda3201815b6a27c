#include "runner/init/proposal.hpp"

#include <algorithm>

#include "common/json/writer.hpp"
#include "common/suite/words.hpp"

namespace benchpair::init {
namespace {

/// JSON's strings and lists of strings are TOML's too.
template <typename Value>
std::string toml_line(std::string_view key, const Value& value) {
  json::Writer out;
  out.value(value);
  return fmt::format("{} = {}", key, replace_all(out.line(), "\",\"", "\", \""));
}

void take_in(const Proposal& more, Proposal& whole) {
  for (const auto list :
       {&Proposal::kinds, &Proposal::install, &Proposal::build, &Proposal::programs,
        &Proposal::first_steps, &Proposal::problems, &Proposal::set_up})
    std::ranges::copy(more.*list, std::back_inserter(whole.*list));
  std::ranges::copy(more.scenarios, std::back_inserter(whole.scenarios));
  whole.steps += more.steps;
  if (more.image != Proposal().image) whole.image = more.image;
}

/// A command that does nothing much would pass every change, so there is none.
std::string unfilled_scenario(const Proposal& proposal) {
  constexpr std::size_t kMostShown = 8;
  std::string text =
      "\n[[scenario]]\nname = \"main\"\n"
      "# No benchmark was found, and bench-run refuses this suite until it has a command.\n"
      "# Put one here that gives your code real work for 50 ms or more.\n";
  const Strings programs =
      proposal.programs.empty() ? Strings{"./your-program input.txt"} : proposal.programs;
  for (std::size_t i = 0; i < std::min(programs.size(), kMostShown); ++i)
    text += "# " + toml_line("command", programs[i]);
  return text;
}

}  // namespace

bool Proposal::has_answered(std::string_view tool, const process::Outcome& outcome,
                            std::string_view advice) {
  if (outcome.succeeded()) return true;
  problems.push_back(
      outcome.exit.ending == process::Ending::kNotStarted
          ? fmt::format("{} is not installed here. {}", tool, advice)
          : fmt::format("{} {}. {}{}", tool, outcome.describe(), advice, outcome.last_words()));
  return false;
}

std::string as_words(const std::set<std::string>& words, std::string_view flag) {
  std::string text;
  for (const auto& word : words)
    text += fmt::format(" {}{}{}", flag, flag.empty() ? "" : " ", shell_word(word));
  return text;
}

Proposal propose_suite(const Project& project, bool may_build) {
  std::vector<Proposal> each;
  for (const auto propose :
       {propose_node, propose_python, propose_go, propose_cargo, propose_cmake, propose_jvm})
    propose(project, each.emplace_back());
  const auto has_benchmarks = [](const Proposal& one) { return !one.scenarios.empty(); };
  if (std::ranges::none_of(each, has_benchmarks))
    propose_make(project, each.emplace_back(), may_build);
  // A project's tools, site or bindings in another language must not be built for every run.
  if (std::ranges::any_of(each, has_benchmarks))
    std::erase_if(
        each, [](const Proposal& one) { return one.scenarios.empty() && one.problems.empty(); });
  Proposal proposal;
  for (const Proposal& one : each) take_in(one, proposal);
  proposal.has_submodules = project.has_here_or_above(".gitmodules");
  if (!proposal.problems.empty() && project.lacks_a_submodule())
    proposal.problems.emplace_back("A submodule is empty: git submodule update --init --recursive");
  proposal.has_large_files = !project.find("**/.gitattributes", "filter=lfs").empty();
  return proposal;
}

std::string suite_text(const Proposal& proposal) {
  std::string text =
      "# What benchpair measures. Commands run in each revision's own copy of this folder.\n";
  text += proposal.install.empty() ? "" : toml_line("install", proposal.install);
  text += proposal.build.empty() ? "# build = \"make\"\n" : toml_line("build", proposal.build);
  text +=
      "\n# Both sides run the head's benchmarks, and its copy of these files. Never list the code "
      "under test.\n";
  text += "# fixtures = [\"inputs/**\"]\n";
  for (const auto& scenario : proposal.scenarios) {
    text += "\n[[scenario]]\n" + toml_line("name", scenario.name) +
            toml_line("command", scenario.command) +
            toml_line("measure", std::string(traits_of(scenario.measure).name));
  }
  return proposal.scenarios.empty() ? text + unfilled_scenario(proposal) : text;
}

}  // namespace benchpair::init
