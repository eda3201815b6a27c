#pragma once

#include "publisher/commits.hpp"

namespace benchpair {

/// Reads a local repository, and changes nothing in it.
class GitCommits : public Commits {
 public:
  /// Throws InputError unless the folder is a repository with that branch.
  GitCommits(const fs::path& folder, const std::string& base_branch);

  /// The full name of a revision. Throws InputError, naming the flag.
  [[nodiscard]] std::string resolve(std::string_view flag, const std::string& revision) const;

  std::optional<Commit> commit(const std::string& sha) override { return git_.commit(sha); }
  std::string base_tip() override { return tip_; }
  bool contains(const std::string& descendant, const std::string& ancestor) override;
  std::string merge_base(const std::string& one, const std::string& two) override;
  std::optional<std::string> merged_tree(const Revisions& revisions) override;

 private:
  /// Missing history would make an honest artifact look forged.
  void explain_if_shallow() const;

  Git git_;
  std::string tip_;
};

}  // namespace benchpair
