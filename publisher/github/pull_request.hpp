#pragma once

#include "publisher/commits.hpp"
#include "publisher/forges/api.hpp"

namespace benchpair::github {

struct PullRequest {
  std::uint64_t number = 0;
  bool is_open = false;
  bool is_locked = false;
  /// Nothing while GitHub is still trying to merge it.
  std::optional<bool> mergeable;
  std::string merge_sha;
  std::string head_sha;
  std::string head_branch;
  /// Nothing when the fork was deleted.
  std::optional<std::uint64_t> head_repository;
  std::string base_branch;
  std::uint64_t base_repository = 0;
};

[[nodiscard]] std::optional<PullRequest> read_pull_request(Api& api, std::uint64_t number);

/// The page of a workflow run.
[[nodiscard]] std::string run_url(std::uint64_t run_id);

/// Facts about one pull request's commits, from GitHub.
class GitHubCommits : public Commits {
 public:
  GitHubCommits(Api& api, PullRequest pull) : api_(api), pull_(std::move(pull)) {}

  std::optional<Commit> commit(const std::string& sha) override;
  std::string base_tip() override;
  bool contains(const std::string& descendant, const std::string& ancestor) override;
  std::string merge_base(const std::string& one, const std::string& two) override;
  /// That of GitHub's own test merge, if it has the same parents; or else the measured one's, if it
  /// makes the head's changes and no others.
  std::optional<std::string> merged_tree(const Revisions& revisions) override;

 private:
  [[nodiscard]] std::optional<json::Document> compare(const std::string& from,
                                                      const std::string& to);
  [[nodiscard]] bool makes_the_heads_changes(const Revisions& revisions);

  Api& api_;
  PullRequest pull_;
};

}  // namespace benchpair::github
