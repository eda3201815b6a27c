#include "publisher/github/pull_request.hpp"

#include <algorithm>

#include "common/support/environment.hpp"

namespace benchpair::github {
namespace {

/// It goes into paths and the comment, so it must be what it says.
std::string sha_of(const json::Node& node) {
  if (!is_object_name(node.text())) node.fail("expected a commit hash");
  return node.text();
}

/// A changed file, as a comparison lists it.
struct FileChange {
  std::string kind;
  std::string blob;
  /// Without the line numbers, which the base's own changes move. Empty for a binary or huge file.
  std::string hunks;

  [[nodiscard]] bool is_like(const FileChange& other) const {
    return kind == other.kind &&
           (hunks.empty() ? !blob.empty() && blob == other.blob : hunks == other.hunks);
  }
};

/// Nothing if the list may be incomplete.
std::optional<std::map<std::string, FileChange>> changes_in(
    const std::optional<json::Document>& comparison) {
  constexpr std::size_t kMostListed = 300;
  if (!comparison || !comparison->root().has("files") ||
      comparison->root()["files"].size() >= kMostListed)
    return std::nullopt;
  std::map<std::string, FileChange> changes;
  for (const auto& file : comparison->root()["files"].items()) {
    FileChange& change = changes[file["filename"].text()] = {
        file["status"].text_or_empty() + ' ' + file["previous_filename"].text_or_empty(),
        file["sha"].text_or_empty()};
    for (const auto& line : split(file["patch"].text_or_empty(), "\n"))
      change.hunks += (line.starts_with("@@") ? "@@" : line) + '\n';
  }
  return changes;
}

}  // namespace

std::optional<PullRequest> read_pull_request(Api& api, std::uint64_t number) {
  const auto document = api.find(fmt::format("pulls/{}", number));
  if (!document) return std::nullopt;
  const json::Node root = document->root();
  PullRequest pull{.number = number,
                   .is_open = root["state"].text() == "open",
                   .is_locked = root.has("locked") && root["locked"].boolean(),
                   .merge_sha = root["merge_commit_sha"].text_or_empty(),
                   .head_sha = sha_of(root["head"]["sha"]),
                   .head_branch = root["head"]["ref"].text(),
                   .base_branch = root["base"]["ref"].text(),
                   .base_repository = root["base"]["repo"]["id"].whole()};
  if (root.has("mergeable")) pull.mergeable = root["mergeable"].boolean();
  if (root["head"].has("repo")) pull.head_repository = root["head"]["repo"]["id"].whole();
  return pull;
}

std::string run_url(std::uint64_t run_id) {
  return fmt::format("{}/{}/actions/runs/{}",
                     environment_value("GITHUB_SERVER_URL", "https://github.com"),
                     required_variable("GITHUB_REPOSITORY"), run_id);
}

std::optional<Commit> GitHubCommits::commit(const std::string& sha) {
  const auto document = is_object_name(sha) ? api_.find("git/commits/" + sha) : std::nullopt;
  if (!document) return std::nullopt;
  Commit commit{sha_of(document->root()["tree"]["sha"])};
  for (const auto& parent : document->root()["parents"].items())
    commit.parents.push_back(sha_of(parent["sha"]));
  return commit;
}

std::string GitHubCommits::base_tip() {
  return sha_of(
      api_.get("git/ref/heads/" + replace_all(http::percent_encoded(pull_.base_branch), "%2F", "/"))
          .root()["object"]["sha"]);
}

std::optional<json::Document> GitHubCommits::compare(const std::string& from,
                                                     const std::string& to) {
  return api_.find(fmt::format("compare/{}...{}?per_page=1", from, to));
}

bool GitHubCommits::contains(const std::string& descendant, const std::string& ancestor) {
  const auto document = compare(ancestor, descendant);
  return document && (document->root()["status"].text() == "ahead" ||
                      document->root()["status"].text() == "identical");
}

std::string GitHubCommits::merge_base(const std::string& one, const std::string& two) {
  const auto document = compare(one, two);
  return document ? sha_of(document->root()["merge_base_commit"]["sha"]) : "";
}

bool GitHubCommits::makes_the_heads_changes(const Revisions& revisions) {
  // A comparison starts from the merge base of the two.
  const auto proposed = changes_in(compare(revisions.base, revisions.head));
  const auto merged = changes_in(compare(revisions.base, revisions.merge));
  return proposed && merged &&
         std::ranges::equal(*proposed, *merged, [](const auto& one, const auto& two) {
           return one.first == two.first && one.second.is_like(two.second);
         });
}

std::optional<std::string> GitHubCommits::merged_tree(const Revisions& revisions) {
  constexpr double kLongestWaitSeconds = 16;
  for (double seconds = 0.5;; seconds *= 2) {
    const auto theirs = pull_.mergeable.value_or(false) ? commit(pull_.merge_sha) : std::nullopt;
    const bool is_for_head =
        theirs && theirs->parents.size() == 2 && theirs->parents[1] == revisions.head;
    if (is_for_head && theirs->parents[0] == revisions.base) return theirs->tree;
    // GitHub renews its test merge as the base branch moves on.
    if (seconds < 1 && makes_the_heads_changes(revisions))
      return commit(revisions.merge).value_or(Commit{}).tree;
    if (is_for_head || pull_.mergeable == false || seconds > kLongestWaitSeconds)
      return std::nullopt;
    api_.wait(seconds);
    pull_ = read_pull_request(api_, pull_.number).value_or(pull_);
  }
}

}  // namespace benchpair::github
