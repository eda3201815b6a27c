#pragma once

#include "common/git/git.hpp"

namespace benchpair {

/// The three commits of a test merge, checked against trusted facts.
struct Revisions {
  std::string base;
  std::string head;
  std::string merge;
  /// False when nothing could confirm that the merge holds its parents' changes and no others.
  bool merge_is_verified = false;
};

/// Trusted facts about commits, from a local repository or from a forge.
class Commits {
 public:
  Commits() = default;
  Commits(const Commits&) = delete;
  Commits& operator=(const Commits&) = delete;
  virtual ~Commits() = default;

  [[nodiscard]] virtual std::optional<Commit> commit(const std::string& sha) = 0;
  /// The newest commit of the branch that the pull request goes into.
  [[nodiscard]] virtual std::string base_tip() = 0;
  /// Whether `ancestor` is `descendant` or leads to it.
  [[nodiscard]] virtual bool contains(const std::string& descendant,
                                      const std::string& ancestor) = 0;
  /// Empty when the two have no common history.
  [[nodiscard]] virtual std::string merge_base(const std::string& one, const std::string& two) = 0;
  [[nodiscard]] virtual std::optional<Commit> test_merge(const Revisions& claimed) {
    return commit(claimed.merge);
  }
  /// The tree that an honest merge of the base and the head has; nothing when that cannot be known.
  [[nodiscard]] virtual std::optional<std::string> merged_tree(const Revisions& revisions) = 0;
};

}  // namespace benchpair
