#include "publisher/github/pull_request.hpp"

#include "common/json/writer.hpp"
#include "common/support/environment.hpp"

namespace benchpair::github {
namespace {

/// It goes into paths and the comment, so it must be what it says.
std::string sha_of(const json::Node& node) {
  if (!process::is_object_name(node.text())) node.fail("expected a commit hash");
  return node.text();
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

void set_status(Api& api, const PullRequest& pull, const CommitStatus& status,
                const std::string& url) {
  json::Writer out;
  out.object([&] {
    out.field("state", status.state);
    // One commit can be the head of pull requests into several branches.
    out.field("context", "benchpair/" + pull.base_branch);
    out.field("description", status.description);
    out.field_if_any("target_url", url);
  });
  // Setting it twice does no harm.
  for (int tries = 1;; ++tries) {
    const http::Response response = api.send("POST", "statuses/" + pull.head_sha, out.line());
    if (tries == kMostTries || !Api::is_transient(response)) {
      std::ignore = api.parse(response, "setting the status");
      return;
    }
    api.wait(0.5 * tries);
  }
}

std::string run_url(std::uint64_t run_id) {
  return fmt::format("{}/{}/actions/runs/{}",
                     environment_value("GITHUB_SERVER_URL", "https://github.com"),
                     required_variable("GITHUB_REPOSITORY"), run_id);
}

std::optional<process::Commit> GitHubCommits::commit(const std::string& sha) {
  const auto document =
      process::is_object_name(sha) ? api_.find("git/commits/" + sha) : std::nullopt;
  if (!document) return std::nullopt;
  process::Commit commit{sha_of(document->root()["tree"]["sha"])};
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

std::optional<std::string> GitHubCommits::merged_tree(const std::string& base,
                                                      const std::string& head) {
  constexpr int kMostReads = 4;
  for (int reads = 1; pull_.mergeable != false; ++reads) {
    const auto theirs = pull_.mergeable ? commit(pull_.merge_sha) : std::nullopt;
    if (theirs && theirs->parents.size() == 2 && theirs->parents[1] == head)
      return theirs->parents[0] == base ? std::optional(theirs->tree) : std::nullopt;
    if (reads == kMostReads) break;
    api_.wait(0.5 * reads);
    pull_ = read_pull_request(api_, pull_.number).value_or(pull_);
  }
  return std::nullopt;
}

}  // namespace benchpair::github
