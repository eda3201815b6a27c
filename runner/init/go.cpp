#include <algorithm>

#include "common/suite/words.hpp"
#include "runner/init/proposal.hpp"

namespace benchpair::init {
namespace {

/// Whether a build for this machine has any of those files. If Go cannot tell, it has.
bool builds_any(const Project& project, const fs::path& module, const Strings& files,
                Proposal& proposal) {
  const process::Outcome listed = project.ask(
      {"go", "list", "-e", "-f",
       R"({{range .TestGoFiles}}{{$.Dir}}/{{println .}}{{end}}{{range .XTestGoFiles}}{{$.Dir}}/{{println .}}{{end}})",
       "./..."},
      module);
  if (!proposal.problems.empty() ||
      !proposal.has_answered("go", listed, "The scenarios are from the files' text."))
    return true;
  return std::ranges::any_of(files, [&](const std::string& file) {
    return contains(listed.output, (project.folder() / file).native() + '\n');
  });
}

}  // namespace

void propose_go(const Project& project, Proposal& proposal) {
  if (project.find("**/go.mod").empty()) return;
  proposal.kinds.emplace_back("Go");
  proposal.image = "golang:latest";
  // The line `go` names the oldest that can build it, which may be too old for our flags.
  proposal.steps += fmt::format(
      "      - uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0\n        "
      "with:\n          {}\n",
      contains(project.text("go.mod"), "\ntoolchain ") ? "go-version-file: go.mod"
                                                       : "go-version: stable");
  std::map<fs::path, Strings> modules;
  for (const auto& file : project.benchmark_files(Measure::kGo)) {
    if (const auto module = project.home_of(file, "go.mod")) modules[*module].push_back(file);
  }
  for (const auto& [module, files] : modules) {
    if (!builds_any(project, module, files, proposal)) continue;
    proposal.scenarios.push_back(
        {module.empty() ? "go" : module.string(),
         fmt::format("go {}test ./...",
                     module.empty() ? "" : "-C " + shell_word(module.string()) + ' '),
         Measure::kGo, "package"});
  }
  proposal.first_steps.emplace_back(R"(In Go, add to a file such as work_test.go:
    func BenchmarkWork(b *testing.B) {
        for b.Loop() { Work() }
    })");
  if (!modules.empty() || project.find("*.go", "package main").empty()) return;
  proposal.build.emplace_back("go build -buildvcs=false -o benchmarked .");
  proposal.programs.emplace_back("./benchmarked");
}

}  // namespace benchpair::init
