#include "publisher/git_commits.hpp"

#include "common/support/error.hpp"
#include "common/support/inert.hpp"
#include "publisher/local_git.hpp"

namespace benchpair {

GitCommits::GitCommits(const fs::path& folder, const std::string& base_branch)
    : git_(local_git(folder)) {
  if (!git_.query({"rev-parse", "--git-dir"}))
    throw InputError("--repo: {} is not a git repository", folder.string());
  tip_ = resolve("--base-branch", base_branch);
}

std::string GitCommits::resolve(std::string_view flag, const std::string& revision) const {
  if (auto sha = git_.resolve(revision)) return std::move(*sha);
  throw InputError("{}: {} has no commit {}; fetch it first", flag, git_.folder().string(),
                   quote(revision));
}

void GitCommits::explain_if_shallow() const {
  if (git_.is_shallow())
    throw InputError(
        "{} is a shallow clone, which lacks the history to check the baseline; run `git fetch "
        "--unshallow`",
        git_.folder().string());
}

bool GitCommits::contains(const std::string& descendant, const std::string& ancestor) {
  const bool found = git_.query({"merge-base", "--is-ancestor", ancestor, descendant}).has_value();
  if (!found) explain_if_shallow();
  return found;
}

std::string GitCommits::merge_base(const std::string& one, const std::string& two) {
  const auto found = git_.query({"merge-base", one, two});
  if (!found) explain_if_shallow();
  return found.value_or("");
}

std::optional<std::string> GitCommits::merged_tree(const Revisions& revisions) {
  const TemporaryFolder objects;
  const auto outcome = git_.writing_objects_to(objects.path())
                           .attempt({"merge-tree", "--write-tree", revisions.base, revisions.head});
  if (outcome.code == 0) return split(outcome.output).at(0);
  if (outcome.code == 1) {
    throw InputError(
        "refused: the baseline and the head conflict, so the measured merge holds changes that "
        "neither has");
  }
  throw RunError("git merge-tree, which needs git 2.38, {}", outcome.ending);
}

}  // namespace benchpair
