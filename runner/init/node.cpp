#include "runner/init/node.hpp"

#include <algorithm>
#include <set>

#include "common/json/document.hpp"
#include "common/suite/words.hpp"

namespace benchpair {
namespace {

struct PackageManager {
  const char* name;
  const char* lock_file;
  const char* install_as_locked;
  const char* build_workspaces;
  /// Starts a package's program here, and in `{folder}`.
  const char* execute;
  const char* execute_there;
  /// What a runner needs beside Node.
  const char* set_up;
};

constexpr const char* kNpmBuild = "npm run build --workspaces --if-present";
constexpr PackageManager kNpm{"npm",     "package-lock.json", "npm ci",
                              kNpmBuild, "npm exec --no --",  "env -C {folder} npm exec --no --",
                              ""};
constexpr PackageManager kPnpm{"pnpm",
                               "pnpm-lock.yaml",
                               "pnpm install --frozen-lockfile",
                               "pnpm --recursive --if-present run build",
                               "pnpm exec",
                               "pnpm --dir {folder} exec",
                               "npm install --global pnpm"};
/// Yarn 1 cannot pass over a workspace that has no such script, so npm runs them.
constexpr PackageManager kOldYarn{"yarn",
                                  "yarn.lock",
                                  "yarn install --frozen-lockfile",
                                  kNpmBuild,
                                  "yarn --silent",
                                  "yarn --silent --cwd {folder}",
                                  "npm install --global --force yarn"};
constexpr PackageManager kYarn{"yarn",
                               "yarn.lock",
                               "yarn install --immutable",
                               "yarn workspaces foreach --all --topological run build",
                               "yarn",
                               "yarn --cwd {folder}",
                               "npm install --global --force corepack && corepack enable"};

const PackageManager& manager_of(const Project& project, const std::string& declared) {
  const auto is_used = [&](const PackageManager& manager) {
    return declared.empty() ? project.has_here_or_above(manager.lock_file)
                            : declared.starts_with(manager.name);
  };
  if (is_used(kPnpm) || (declared.empty() && project.has_here_or_above("pnpm-workspace.yaml")))
    return kPnpm;
  if (!is_used(kYarn)) return kNpm;
  const bool is_new = project.has_here_or_above(".yarnrc.yml") ||
                      contains(project.text("yarn.lock"), "__metadata:") ||
                      (!declared.empty() && !declared.starts_with("yarn@1."));
  return is_new ? kYarn : kOldYarn;
}

/// One scenario for each package that has benchmarks and depends on vitest.
void propose_vitest(const Project& project, const PackageManager& manager, Proposal& proposal) {
  std::set<fs::path> packages;
  std::set<std::string> patterns;
  for (const std::string kind : {"bench", "benchmark"}) {
    for (const auto& file : project.find("**/*." + kind + ".*[jt]s*", "bench")) {
      const auto has_vitest = [&](const fs::path& folder) {
        return contains(project.text(folder / "package.json"), "\"vitest\"");
      };
      fs::path folder = fs::path(file).parent_path();
      while (!folder.empty() && !has_vitest(folder)) folder = folder.parent_path();
      if (!has_vitest(folder)) continue;
      packages.insert(folder);
      patterns.insert("**/*." + kind + fs::path(file).extension().string());
    }
  }
  // One at the top finds the files of all.
  if (packages.contains("")) packages = {""};
  for (const auto& folder : packages) {
    const std::string start =
        folder.empty() ? manager.execute
                       : fill(manager.execute_there, {{"folder", shell_word(folder.string())}});
    proposal.scenarios.push_back(
        {folder.empty() ? "vitest" : folder.string(), start + " vitest bench", "vitest"});
  }
  proposal.fixtures.insert(proposal.fixtures.end(), patterns.begin(), patterns.end());
}

}  // namespace

void propose_node(const Project& project, Proposal& proposal) {
  const json::Document document(project.text("package.json"), "package.json");
  const json::Node manifest = document.root();
  const PackageManager& manager = manager_of(project, manifest["packageManager"].text_or_empty());
  proposal.kinds.emplace_back(manager.name);
  proposal.install.push_back(project.has_here_or_above(manager.lock_file)
                                 ? manager.install_as_locked
                                 : std::string(manager.name) + " install");
  const bool has_workspaces =
      manifest.has("workspaces") || contains(project.text("pnpm-workspace.yaml"), "packages:");
  if (manifest["scripts"].has("build")) {
    proposal.build.push_back(std::string(manager.name) + " run build");
  } else if (has_workspaces && !project.find("*/**/package.json", "\"build\":").empty()) {
    proposal.build.emplace_back(manager.build_workspaces);
  }
  propose_vitest(project, manager, proposal);
  proposal.scenarios.push_back(
      {"load", "node " + shell_word(manifest.has("main") ? manifest["main"].text() : "index.js")});
  proposal.steps +=
      "      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0\n        "
      "with:\n          node-version: lts/*\n";
  proposal.image = "node:lts";
  if (*manager.set_up == '\0') return;
  proposal.steps += fmt::format("      - run: {}\n", manager.set_up);
  proposal.set_up.emplace_back(manager.set_up);
}

}  // namespace benchpair
