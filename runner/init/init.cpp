#include "runner/init/init.hpp"

#include "common/support/inert.hpp"
#include "runner/init/pipelines.hpp"
#include "runner/process/git.hpp"

namespace benchpair::init {
namespace {

constexpr const char* kSuiteFile = "bench.toml";

std::string write_new(const fs::path& path, std::string_view text, Strings& steps) {
  if (fs::exists(fs::symlink_status(path)))
    return fmt::format("kept  {} (it exists already)\n", path.string());
  write_file(path, text);
  if (process::git_in(".").query({"check-ignore", "--quiet", path}))
    steps.push_back(
        fmt::format("git ignores {0}, and CI needs it: git add --force {0}", path.string()));
  return fmt::format("wrote {}\n", path.string());
}

/// A tool's own words are among them.
std::string problems_of(const Proposal& proposal) {
  constexpr std::size_t kLongestLine = 400;
  std::string text;
  for (const auto& problem : proposal.problems) {
    const Strings lines = split(problem, "\n");
    for (const auto& line : lines)
      text += (&line == &lines.front() ? "Problem: " : "  ") + one_line(line, kLongestLine) + '\n';
  }
  return text;
}

Strings first_steps_of(const Proposal& proposal) {
  if (!proposal.scenarios.empty())
    return {proposal.problems.empty() ? "Read bench.toml." : "Mend the problems above.",
            "Try it: bench-run --baseline HEAD"};
  std::string step = proposal.problems.empty()
                         ? "Put a command into bench.toml, which is refused until then."
                         : "Mend the problems above, delete bench.toml and run init again.";
  if (proposal.problems.empty() && !proposal.first_steps.empty()) {
    step += " Or write a first benchmark, delete bench.toml and run init again.";
    for (const auto& example : proposal.first_steps)
      step += "\n     " + replace_all(example, "\n", "\n   ");
  }
  return {step, "Try it: bench-run --baseline HEAD"};
}

}  // namespace

cli::Command command() {
  return {"bench-run init",
          "Write bench.toml and the CI's files for the project in this folder.",
          {"[OPTION...]"},
          {{"forge", "github|gitlab", "Whose CI it is (default: github)"},
           {"action", "OWNER/REPO@REF",
            "Where your copy of benchpair is hosted; a commit hash is the safest REF"},
           {"release", "URL", "For GitLab: where the jobs download benchpair's tarball"},
           {"sha256", "HEX", "That tarball's checksum"},
           {"shards", "N", "Split the suite over this many CI jobs"},
           {"no-check", "", "Do not build the suite and list its benchmarks"}}};
}

int run(const cli::Arguments& arguments) {
  if (!arguments.operands().empty())
    throw InputError("init works on the current folder, and takes no {}",
                     quote(arguments.operands().front()));
  const auto pipeline_for = arguments.choice("forge", "github|gitlab") == "github"
                                ? pipeline_for_github
                                : pipeline_for_gitlab;
  // A wrong flag is told before the build.
  std::ignore = pipeline_for(arguments, {});
  const bool has_suite = fs::exists(kSuiteFile);
  const bool checks = !has_suite && !arguments.has("no-check");
  const Project project(fs::current_path());
  Proposal proposal = propose_suite(project, checks);
  std::string text = proposal.kinds.empty()
                         ? "No known kind of project here.\n"
                         : fmt::format("Recognised: {}.\n", join(proposal.kinds, ", "));
  if (checks && !proposal.scenarios.empty()) text += check_suite(project, proposal);
  Strings steps{"Try it: bench-run --baseline HEAD"};
  if (!has_suite) {
    text += problems_of(proposal) +
            (proposal.scenarios.empty() && proposal.problems.empty()
                 ? "No benchmark was found in a harness that benchpair drives.\n"
                 : "");
    steps = first_steps_of(proposal);
  }
  const Pipeline pipeline = pipeline_for(arguments, proposal);
  text += write_new(kSuiteFile, suite_text(proposal), steps);
  for (const auto& [path, content] : pipeline.files) text += write_new(path, content, steps);
  steps.insert(steps.end(), pipeline.steps.begin(), pipeline.steps.end());
  text += "\nNext:\n";
  for (std::size_t i = 0; i < steps.size(); ++i) text += fmt::format("  {}. {}\n", i + 1, steps[i]);
  write_result({}, text);
  return kExitPass;
}

}  // namespace benchpair::init
