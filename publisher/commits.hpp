#pragma once

#include "common/process/git.hpp"

namespace benchpair {

/// Trusted facts about commits, from a local repository or from a forge.
class Commits {
 public:
  Commits() = default;
  Commits(const Commits&) = delete;
  Commits& operator=(const Commits&) = delete;
  virtual ~Commits() = default;

  [[nodiscard]] virtual std::optional<process::Commit> commit(const std::string& sha) = 0;
  /// The newest commit of the branch that the pull request goes into.
  [[nodiscard]] virtual std::string base_tip() = 0;
  /// Whether `ancestor` is `descendant` or leads to it.
  [[nodiscard]] virtual bool contains(const std::string& descendant,
                                      const std::string& ancestor) = 0;
  /// Empty when the two have no common history.
  [[nodiscard]] virtual std::string merge_base(const std::string& one, const std::string& two) = 0;
  /// The tree that an honest merge of the two has; nothing when that cannot be known.
  [[nodiscard]] virtual std::optional<std::string> merged_tree(const std::string& base,
                                                               const std::string& head) = 0;
};

}  // namespace benchpair
