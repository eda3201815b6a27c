#pragma once

#include "runner/process/git.hpp"

namespace benchpair {

/// The files of one side at one moment: a commit, or a folder with its uncommitted changes.
/// Nothing is ever written to the user's folder or repository.
class Source {
 public:
  /// The files that git tracks or does not ignore; outside git, all of them. Untracked files under
  /// `left_out` do not count. `scratch` must outlive the result.
  [[nodiscard]] static Source of_folder(const fs::path& folder, const fs::path& scratch,
                                        const std::vector<fs::path>& left_out);

  /// The same repository at a revision. Throws InputError, with the cure, when it is unknown.
  [[nodiscard]] Source at_revision(const std::string& revision) const;
  /// Forgets the part of the repository around the folder.
  void narrow_to_folder();

  /// Makes `root` and fills it. The folder is then at `root / prefix()`.
  void write_to(const fs::path& root) const;

  /// Makes `root` a repository at the commit, with the tags, for a build that asks git its version.
  /// It borrows the user's objects, and writes none there.
  void write_history_to(const fs::path& root) const;
  /// What such a build may learn; empty outside git.
  [[nodiscard]] std::string history() const;

  /// The user's folder.
  [[nodiscard]] const fs::path& folder() const { return folder_; }
  /// The top of its repository, or the folder itself.
  [[nodiscard]] const fs::path& top() const { return git_ ? git_->folder() : folder_; }
  [[nodiscard]] const fs::path& prefix() const { return prefix_; }
  [[nodiscard]] const std::optional<Git>& git() const { return git_; }
  // Empty outside git.
  [[nodiscard]] const std::string& commit() const { return commit_; }
  [[nodiscard]] const std::string& tree() const { return tree_; }
  [[nodiscard]] bool dirty() const { return dirty_; }

 private:
  void snapshot(const Git& repository);
  void write_submodules(const Git& git, const fs::path& root) const;

  fs::path folder_;
  fs::path scratch_;
  std::vector<fs::path> left_out_;
  std::optional<Git> git_;
  /// What git said, if it would not open the repository.
  std::string refusal_;
  fs::path prefix_;
  std::string commit_;
  std::string tree_;
  bool dirty_ = false;
  bool is_working_tree_ = true;
  bool narrowed_ = false;
};

}  // namespace benchpair
