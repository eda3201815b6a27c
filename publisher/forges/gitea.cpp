// Gitea and Forgejo. Their runners set GitHub's variables, and their comments and statuses are
// GitHub's.

#include "publisher/forges/file_forge.hpp"

namespace benchpair {
namespace {

class Gitea : public FileForge {
 public:
  Gitea(const std::string& repository, Delivery delivery)
      : FileForge({required_variable("GITHUB_API_URL"),
                   "/repos/" + repository,
                   {"GITEA_TOKEN", "FORGEJO_TOKEN", "GITHUB_TOKEN"}},
                  repository, {"pulls", "?state=open", "refs/pull/"}, std::move(delivery)) {}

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
