#include "common/git/git.hpp"

#include "common/support/error.hpp"

namespace benchpair {
namespace {

std::string without_newline(std::string text) {
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

}  // namespace

bool is_object_name(std::string_view text) {
  return (text.size() == 40 || text.size() == 64) &&
         text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

Git Git::with(Environment more) const {
  more.insert(environment_.begin(), environment_.end());
  Git changed = *this;
  changed.environment_ = std::move(more);
  return changed;
}

Git Git::configured(const Strings& settings) const {
  Git changed = *this;
  for (const auto& setting : settings)
    changed.options_.insert(changed.options_.end(), {"-c", setting});
  return changed;
}

Git Git::writing_objects_to(const fs::path& folder) const {
  const std::string objects = run({"rev-parse", "--path-format=absolute", "--git-path", "objects"});
  write_file(folder / "info" / "alternates", objects + '\n');
  return with({{"GIT_OBJECT_DIRECTORY", folder}});
}

GitOutcome Git::attempt(Strings arguments) const {
  arguments.insert(arguments.begin(), options_.begin(), options_.end());
  arguments.insert(arguments.begin(), {"git", "--no-optional-locks", "--no-replace-objects", "-c",
                                       "core.hooksPath=/dev/null"});
  return start_(arguments, folder_, environment_);
}

std::string Git::run(const Strings& arguments) const {
  GitOutcome outcome = attempt(arguments);
  if (outcome.code != 0) {
    throw RunError("git {} in {} {}", join(arguments, " "), folder_.string(), outcome.ending);
  }
  return without_newline(std::move(outcome.output));
}

std::optional<std::string> Git::query(const Strings& arguments) const {
  GitOutcome outcome = attempt(arguments);
  if (outcome.code != 0) return std::nullopt;
  return without_newline(std::move(outcome.output));
}

std::optional<std::string> Git::resolve(const std::string& revision) const {
  return query({"rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}"});
}

std::optional<Commit> Git::commit(const std::string& name) const {
  if (!is_object_name(name) || query({"cat-file", "-t", name}) != "commit") return std::nullopt;
  const std::string object = run({"cat-file", "commit", name});
  Commit commit;
  for (const auto line : split_lines(object)) {
    if (line.starts_with("parent ")) {
      commit.parents.emplace_back(line.substr(line.find(' ') + 1));
    } else if (line.starts_with("tree ") && commit.tree.empty()) {
      commit.tree = line.substr(line.find(' ') + 1);
    } else {
      break;
    }
  }
  return commit;
}

bool Git::is_shallow() const {
  return query({"rev-parse", "--is-shallow-repository"}) == "true";
}

}  // namespace benchpair
