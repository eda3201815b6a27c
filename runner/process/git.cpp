#include "runner/process/git.hpp"

#include "runner/process/run.hpp"

namespace benchpair::process {
namespace {

GitOutcome run_git(const Strings& words, const fs::path& folder, const Environment& environment) {
  const Outcome outcome = run({.words = words, .directory = folder, .environment = environment});
  return {outcome.exit.ending == Ending::kExited ? std::optional(outcome.exit.code) : std::nullopt,
          outcome.output, outcome.errors, outcome.describe() + outcome.last_words()};
}

}  // namespace

Git git_in(fs::path folder) {
  return {run_git, std::move(folder)};
}

}  // namespace benchpair::process
