#include "common/json/writer.hpp"
#include "common/support/environment.hpp"
#include "publisher/forges/file_forge.hpp"

namespace benchpair {
namespace {

ApiManners manners_of_gitlab() {
  ApiManners manners{.is_vouched_for = environment_value("GITLAB_CI") == "true",
                     .has_other_addresses = true};
  manners.authorities = environment_value("CI_SERVER_TLS_CA_FILE", manners.authorities);
  return manners;
}

class GitLab : public FileForge {
 public:
  GitLab(const std::string& project, Delivery delivery)
      : FileForge({required_variable("CI_API_V4_URL"),
                   "/projects/" + http::percent_encoded(project),
                   {"GITLAB_TOKEN"},
                   manners_of_gitlab()},
                  project, {"merge_requests", "?state=opened", "refs/merge-requests/"},
                  std::move(delivery)) {}

  [[nodiscard]] CommentRoutes comment_routes(std::uint64_t number) const override {
    const std::string notes = fmt::format("merge_requests/{}/notes", number);
    return {notes, notes + '/', "PUT", "author", "username"};
  }

  void set_status(const Target& target, const PostedStatus& posted) override {
    // A status that matches no pipeline by its commit starts one of its own, which may then decide
    // the merge. That of a pipeline for merged results is a merge, and not the head.
    const std::string commit = environment_value("CI_COMMIT_SHA");
    const auto pipeline = parse_unsigned(environment_value("CI_PIPELINE_ID"));
    const bool is_its_pipeline =
        pipeline && is_object_name(commit) &&
        environment_value("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA", commit) == target.head_sha;
    json::Writer out;
    out.object([&] {
      out.field("state", posted.status.state == "success" ? "success" : "failed");
      out.field("name", target.context());
      out.field("description", posted.status.description);
      if (is_its_pipeline) {
        out.field("pipeline_id", pipeline);
      } else {
        // Without it, GitLab looks for a branch that has the commit, and a fork's is on none.
        out.field("ref", fmt::format("refs/merge-requests/{}/head", target.number));
      }
    });
    const std::string path = "statuses/" + (is_its_pipeline ? commit : target.head_sha);
    std::ignore = api().parse(api().send("POST", path, out.line()), "setting the status");
  }

 private:
  [[nodiscard]] PullRequest read(const json::Node& request) const override {
    return {
        {request["iid"].whole(), request["sha"].text_or_empty(), request["target_branch"].text()},
        request["state"].text() == "opened",
        request.has("discussion_locked") && request["discussion_locked"].boolean()};
  }
};

}  // namespace

std::unique_ptr<Forge> make_gitlab(Delivery delivery) {
  const std::string target_project = environment_value("CI_MERGE_REQUEST_PROJECT_PATH");
  return std::make_unique<GitLab>(
      target_project.empty() ? required_variable("CI_PROJECT_PATH") : target_project,
      std::move(delivery));
}

}  // namespace benchpair
