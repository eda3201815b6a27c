#include "runner/checkout/source.hpp"

#include <algorithm>

#include "common/suite/words.hpp"
#include "common/support/error.hpp"
#include "common/support/inert.hpp"
#include "common/support/log.hpp"
#include "runner/checkout/large_files.hpp"
#include "runner/checkout/tree.hpp"

namespace benchpair {
namespace {

constexpr std::string_view kNul("\0", 1);

fs::path fresh_path(const fs::path& scratch, std::string_view kind) {
  static int used = 0;
  return scratch / fmt::format("{}-{}", kind, ++used);
}

bool is_left_out(const fs::path& path, const std::vector<fs::path>& left_out) {
  return std::ranges::any_of(left_out,
                             [&](const fs::path& folder) { return is_within(path, folder); });
}

/// What git says of a repository that it will not open, such as one that another user owns.
std::string refusal_of(const Git& git) {
  const auto outcome = git.with({{"LC_ALL", "C"}}).attempt({"rev-parse", "--show-toplevel"});
  return contains(outcome.errors, "not a git repository")
             ? ""
             : "\n" + std::string(trim(outcome.errors));
}

/// Makes git look at the files again that it was told to take as unchanged. Those that a sparse
/// checkout leaves off the disk stay as the index has them.
void forget_promises(const Git& staging) {
  constexpr std::size_t kPathsAtOnce = 500;
  Strings paths;
  for (const auto& entry : split(staging.run({"ls-files", "-z", "-v"}), kNul)) {
    const bool is_skipped = entry[0] == 'S' || entry[0] == 's';
    if (is_skipped ? fs::exists(fs::symlink_status(staging.folder() / entry.substr(2)))
                   : entry[0] == 'h')
      paths.push_back(entry.substr(2));
  }
  for (std::size_t start = 0; start < paths.size(); start += kPathsAtOnce) {
    const auto some = std::span(paths).subspan(start, std::min(kPathsAtOnce, paths.size() - start));
    for (const char* flag : {"--no-assume-unchanged", "--no-skip-worktree"}) {
      Strings words{"update-index", flag, "--"};
      words.insert(words.end(), some.begin(), some.end());
      staging.run(words);
    }
  }
}

}  // namespace

Source Source::of_folder(const fs::path& folder, const fs::path& scratch,
                         const std::vector<fs::path>& left_out) {
  if (!fs::is_directory(folder)) throw InputError("{} is not a folder", folder.string());
  Source source;
  source.folder_ = fs::canonical(folder);
  source.scratch_ = scratch;
  source.left_out_ = left_out;
  source.left_out_.push_back(scratch);
  std::erase_if(source.left_out_,
                [&](const fs::path& path) { return is_within(source.folder_, path); });
  const Git here = process::git_in(source.folder_);
  const auto top = here.query({"rev-parse", "--show-toplevel"});
  if (!top) source.refusal_ = refusal_of(here);
  if (!source.refusal_.empty())
    log::warning(fmt::format("git refuses {}, so all its files count, ignored ones too{}",
                             source.folder_.string(), source.refusal_));
  if (!top || (source.folder_ != *top && here.query({"check-ignore", "--quiet", source.folder_})))
    return source;
  if (source.folder_ != *top) source.prefix_ = source.folder_.lexically_relative(*top);
  source.snapshot(process::git_in(*top));
  return source;
}

void Source::snapshot(const Git& repository) {
  const fs::path index = fresh_path(scratch_, "index");
  const fs::path their_index =
      repository.run({"rev-parse", "--path-format=absolute", "--git-path", "index"});
  if (fs::exists(their_index)) {
    fs::copy_file(their_index, index);
    // Git rereads files that are as new as the index, so the copy must not look newer.
    fs::last_write_time(index, fs::last_write_time(their_index));
  }
  const Git& git = git_.emplace(repository.writing_objects_to(fresh_path(scratch_, "objects")));
  const Git staging =
      git.with({{"GIT_INDEX_FILE", index}, {"GIT_LITERAL_PATHSPECS", "1"}})
          .configured({"core.splitIndex=false", "core.fsmonitor=false", "core.ignoreStat=false",
                       "core.sparseCheckout=false", "core.untrackedCache=false",
                       "core.trustctime=true", "core.checkStat=default"});
  if (fs::exists(index)) {
    forget_promises(staging);
    staging.run({"add", "--update"});
  }

  std::string untracked;
  for (const auto& path :
       split(staging.run({"ls-files", "-z", "--others", "--exclude-standard"}), kNul)) {
    // A last slash marks another repository that merely lies inside this one.
    if (!path.ends_with('/') && !is_left_out(git.folder() / path, left_out_))
      (untracked += path) += kNul;
  }
  if (!untracked.empty()) {
    const fs::path list = fresh_path(scratch_, "untracked");
    write_file(list, untracked);
    staging.run({"add", "--pathspec-file-nul", "--pathspec-from-file=" + list.string()});
  }
  tree_ = staging.run({"write-tree"});
  commit_ = git.resolve("HEAD").value_or("");
  dirty_ = git.query({"rev-parse", "--verify", "--quiet", "HEAD^{tree}"}) != tree_;
  if (!dirty_ && fs::exists(git.folder() / ".gitmodules")) {
    dirty_ = !staging.run({"diff-files", "--name-only", "--ignore-submodules=none"}).empty();
  }
}

Source Source::at_revision(const std::string& revision) const {
  if (!refusal_.empty())
    throw InputError("the revision {} needs git, which refuses {}{}", quote(revision),
                     folder_.string(), refusal_);
  if (!git_)
    throw InputError(
        "the revision {} needs git, but {} is not in a repository; use --base-directory",
        quote(revision), folder_.string());
  const auto commit = git_->resolve(revision);
  if (!commit && git_->is_shallow()) {
    const bool is_relative = revision.find_first_of("^~") != std::string::npos;
    const std::string name = one_line(
        revision.starts_with("origin/") ? revision.substr(revision.find('/') + 1) : revision);
    std::string fetch = fmt::format("git fetch origin {0}:{1}{2}", name,
                                    name == revision ? "" : "refs/remotes/", one_line(revision));
    if (is_object_name(revision)) fetch = "git fetch --depth=1 origin " + revision;
    throw RunError(
        "this is a shallow clone, and it lacks {}; run `{}`, or set fetch-depth in "
        "actions/checkout (2 holds the parents of a test merge)",
        quote(revision), is_relative ? "git fetch --unshallow" : fetch);
  }
  if (!commit)
    throw InputError("the repository at {} has no revision {}", top().string(), quote(revision));
  Source source = *this;
  source.commit_ = *commit;
  source.tree_ = git_->run({"rev-parse", *commit + "^{tree}"});
  source.dirty_ = source.is_working_tree_ = false;
  return source;
}

void Source::narrow_to_folder() {
  if (!git_ || prefix_.empty()) return;
  const auto tree =
      git_->query({"rev-parse", "--verify", "--quiet", tree_ + ":" + prefix_.string()});
  if (!tree)
    throw InputError("{} holds no file that git tracks or does not ignore", folder_.string());
  tree_ = *tree;
  prefix_.clear();
  narrowed_ = true;
}

void Source::write_to(const fs::path& root) const {
  fs::create_directories(root / prefix_);
  if (!git_) {
    copy_files(folder_, list_files(folder_, left_out_), root);
    return;
  }
  const Git staging = git_->with({{"GIT_INDEX_FILE", fresh_path(scratch_, "index")}});
  staging.run(
      {"-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "read-tree", tree_});
  staging.run({"checkout-index", "--all", "--force", "--prefix=" + root.string() + "/"});
  fill_large_files(staging, narrowed_ ? folder_ : top(), root);
  if (fs::exists(root / ".gitmodules")) write_submodules(staging, root);
}

std::string Source::history() const {
  if (!git_ || commit_.empty() || narrowed_) return "";
  return commit_ + ' ' + git_->query({"describe", "--tags", "--long", commit_}).value_or("");
}

void Source::write_history_to(const fs::path& root) const {
  if (!git_ || history().empty()) return;
  const Git theirs = process::git_in(top());
  const auto their_file = [&](const char* name) {
    return theirs.run({"rev-parse", "--path-format=absolute", "--git-path", name});
  };
  const Git own = process::git_in(root);
  own.run({"init", "--quiet",
           "--template=", "--object-format=" + theirs.run({"rev-parse", "--show-object-format"})});
  const fs::path folder = root / ".git";
  write_file(folder / "objects" / "info" / "alternates", their_file("objects") + '\n');
  if (fs::exists(their_file("shallow"))) fs::copy_file(their_file("shallow"), folder / "shallow");
  const std::string tags =
      theirs.run({"for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"});
  if (!tags.empty()) write_file(folder / "packed-refs", tags + '\n');
  own.run({"update-ref", "--no-deref", "HEAD", commit_});
  own.run({"read-tree", "HEAD"});
  std::ignore = own.attempt({"update-index", "-q", "--refresh"});
}

void Source::write_submodules(const Git& git, const fs::path& root) const {
  for (const auto& entry : split(git.run({"ls-files", "-z", "--stage"}), kNul)) {
    if (!entry.starts_with("160000 ")) continue;
    const fs::path path = entry.substr(entry.find('\t') + 1);
    const fs::path theirs = (narrowed_ ? folder_ : top()) / path;
    if (!fs::exists(theirs / ".git")) continue;
    const Source submodule = of_folder(theirs, scratch_, left_out_);
    const std::string commit = split(entry).at(1);
    if (!is_working_tree_ && submodule.git_ && !submodule.git_->resolve(commit)) {
      throw RunError(
          "the submodule {} lacks the commit {}, as a shallow one does; run `git -C {} fetch "
          "--depth=1 origin {}`",
          quote(path.string()), commit, shell_word(theirs.string()), commit);
    }
    (is_working_tree_ ? submodule : submodule.at_revision(commit)).write_to(root / path);
  }
}

}  // namespace benchpair
