#pragma once

#include "publisher/forges/forge.hpp"

namespace benchpair {

/// What a trusted job knows where the forge's own CI has handed it the artifacts.
struct Delivery {
  Strings files;
  /// From the forge, never from an artifact.
  std::string head_sha;
  /// Any name that tells one benchmark job from another.
  std::string workflow;
};

/// A forge whose commits are checked with git, in a repository that is fetched for the purpose.
class FileForge : public Forge {
 public:
  Api& api() override { return api_; }
  [[nodiscard]] const BenchmarkRun& run() const override { return run_; }
  Downloads download() override;
  std::vector<std::uint64_t> pull_requests_of(const std::vector<Run>& reports) override;
  Target target(std::uint64_t number) override;
  Revisions verify(const std::vector<Run>& reports, const Target& target) override;

 protected:
  struct PullRequest {
    Target target;
    bool is_open = false;
    bool is_locked = false;
  };
  struct Routes {
    /// The list of pull requests, and what narrows it to the open ones.
    std::string pull_requests;
    std::string only_open;
    /// A number and "/head" follow it.
    std::string refs;
  };

  /// The API's address must end in "/api/VERSION", where git's then begins.
  FileForge(Api api, std::string repository, Routes routes, Delivery delivery);

  [[nodiscard]] virtual PullRequest read(const json::Node& pull) const = 0;

 private:
  Api api_;
  std::string repository_;
  Routes routes_;
  Strings files_;
  BenchmarkRun run_;
};

/// Forgejo too.
[[nodiscard]] std::unique_ptr<Forge> make_gitea(Delivery delivery);
[[nodiscard]] std::unique_ptr<Forge> make_gitlab(Delivery delivery);

/// Throws InputError for one that is invalid.
[[nodiscard]] std::vector<Run> read_runs(const Strings& files);

}  // namespace benchpair
