#include "publisher/forges/file_forge.hpp"

#include "common/artifact/serialize.hpp"
#include "common/files/sha256.hpp"
#include "common/support/inert.hpp"
#include "publisher/git_commits.hpp"
#include "publisher/local_git.hpp"

namespace benchpair {
namespace {

/// The untrusted job made the test merge itself, so the forge may never have seen that commit. It
/// then stands for the honest merge of its parents, whose tree the artifact must have measured.
class FetchedCommits : public GitCommits {
 public:
  using GitCommits::GitCommits;

  std::optional<Commit> test_merge(const Revisions& claimed) override {
    if (auto known = commit(claimed.merge)) return known;
    if (!commit(claimed.base))
      throw InputError("refused: the baseline {} is not on the base branch", claimed.base);
    return Commit{merged_tree(claimed).value_or(""), {claimed.base, claimed.head}};
  }
};

}  // namespace

std::vector<Run> read_runs(const Strings& files) {
  constexpr std::size_t kMostFiles = 64;
  if (files.size() > kMostFiles)
    throw InputError("at most {} artifacts can be published", kMostFiles);
  std::vector<Run> runs;
  for (const auto& file : files) runs.push_back({file, read_artifact(read_file(file), file)});
  return runs;
}

FileForge::FileForge(Api api, std::string repository, Routes routes, Delivery delivery)
    : api_(std::move(api)),
      repository_(std::move(repository)),
      routes_(std::move(routes)),
      files_(std::move(delivery.files)),
      run_{delivery.head_sha, sha256(delivery.workflow).substr(0, 12), delivery.workflow} {
  if (!is_object_name(run_.head_sha))
    throw InputError("--head: expected a full commit hash, found {}", quote(run_.head_sha));
}

Downloads FileForge::download() {
  // A job that died left none, and its older comment must not stand.
  Downloads downloads;
  Strings present;
  for (const auto& file : files_) (fs::exists(file) ? present : downloads.expired).push_back(file);
  downloads.runs = read_runs(present);
  run_.was_cut_off = !std::exchange(downloads.expired, {}).empty();
  return downloads;
}

std::vector<std::uint64_t> FileForge::pull_requests_of(const std::vector<Run>& reports) {
  if (!reports.empty()) require_agreement(reports);
  for (const auto& report : reports) {
    const std::string& claimed = report.artifact.provenance.repository;
    if (!claimed.empty() && lowercase(claimed) != lowercase(repository_))
      throw InputError("refused: the artifact {} names another repository", quote(report.name));
  }
  if (const auto number =
          reports.empty() ? std::nullopt : reports.front().artifact.provenance.pr_number)
    return {*number};
  std::vector<std::uint64_t> numbers;
  api_.list(routes_.pull_requests + routes_.only_open, "", [&](const json::Node& pull) {
    if (const Target found = read(pull).target; found.head_sha == run_.head_sha)
      numbers.push_back(found.number);
  });
  return numbers;
}

Target FileForge::target(std::uint64_t number) {
  const auto document = api_.find(fmt::format("{}/{}", routes_.pull_requests, number));
  if (!document) throw InputError("refused: there is no pull request {}", number);
  const PullRequest pull = read(document->root());
  if (!pull.is_open || pull.is_locked) throw Skip("the pull request is closed or locked");
  if (pull.target.head_sha != run_.head_sha) throw Skip("the pull request has another head");
  return pull.target;
}

Revisions FileForge::verify(const std::vector<Run>& reports, const Target& target) {
  const TemporaryFolder folder;
  const std::string server = api_.address().substr(0, api_.address().rfind("/api/"));
  Environment variables{{"BENCHPAIR_TOKEN", api_.token()}, {"GIT_TERMINAL_PROMPT", "0"}};
  if (!api_.authorities().empty()) variables["GIT_SSL_CAINFO"] = api_.authorities();
  const Git git =
      local_git(folder.path())
          .with(variables)
          .configured(
              {"http.followRedirects=false", "credential.helper=",
               R"(credential.helper=!f() { echo username=oauth2; echo "password=$BENCHPAIR_TOKEN"; }; f)"});
  git.run({"init", "--quiet", "--bare", "--template=",
           run_.head_sha.size() == 40 ? "--object-format=sha1" : "--object-format=sha256"});
  git.run({"fetch", "--quiet", "--no-tags", fmt::format("{}/{}.git", server, repository_),
           fmt::format("refs/heads/{}:refs/heads/base", target.base_branch),
           fmt::format("{}{}/head:refs/heads/head", routes_.refs, target.number)});
  FetchedCommits commits(folder.path(), "refs/heads/base");
  if (!commits.commit(run_.head_sha)) throw Skip("the pull request has another head");
  return benchpair::verify(reports, run_.head_sha, commits);
}

}  // namespace benchpair
