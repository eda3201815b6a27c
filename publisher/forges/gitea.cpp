// Gitea and Forgejo. Their runners set GitHub's variables, and their comments and statuses are
// GitHub's.

#include "publisher/forges/file_forge.hpp"

namespace benchpair {
namespace {

bool is_in_its_runner() {
  return environment_value("GITEA_ACTIONS") == "true" ||
         environment_value("FORGEJO_ACTIONS") == "true";
}

class Gitea : public FileForge {
 public:
  Gitea(const std::string& repository, Delivery delivery)
      : FileForge({required_variable("GITHUB_API_URL"),
                   "/repos/" + repository,
                   {"GITEA_TOKEN", "FORGEJO_TOKEN", "GITHUB_TOKEN"},
                   {.is_vouched_for = is_in_its_runner(), .has_other_addresses = true}},
                  repository, {"pulls", "?state=open", "refs/pull/"}, std::move(delivery)) {}

  /// It tells a user's rights to that user, and to admins alone. And whoever may write to the
  /// repository can edit our comment anyway.
  [[nodiscard]] bool may_be_us(const std::string& login) override {
    const std::string path =
        fmt::format("collaborators/{}/permission", http::percent_encoded(login));
    const http::Response response = api().send("GET", path);
    if (response.status / 100 == 4) return false;
    const std::string rights = api().parse(response, "GET " + path).root()["permission"].text();
    return rights == "write" || rights == "admin" || rights == "owner" ||
           !api()
                .get("/repos/" + required_variable("GITHUB_REPOSITORY"))
                .root()["permissions"]["admin"]
                .boolean();
  }

 private:
  [[nodiscard]] PullRequest read(const json::Node& pull) const override {
    return {{pull["number"].whole(), pull["head"]["sha"].text(), pull["base"]["ref"].text()},
            pull["state"].text() == "open",
            pull["is_locked"].boolean()};
  }
};

}  // namespace

std::unique_ptr<Forge> make_gitea(Delivery delivery) {
  return std::make_unique<Gitea>(required_variable("GITHUB_REPOSITORY"), std::move(delivery));
}

}  // namespace benchpair
