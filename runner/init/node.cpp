#include <algorithm>
#include <set>

#include "common/json/document.hpp"
#include "common/suite/words.hpp"
#include "common/support/error.hpp"
#include "runner/init/proposal.hpp"

namespace benchpair::init {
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

/// The commands in a package's scripts, as words. Those that need a shell are left out.
std::vector<Strings> commands_in(const Project& project, const fs::path& package) {
  const json::Document document(project.text(package / "package.json"), package / "package.json");
  std::vector<Strings> commands;
  if (!document.root()["scripts"].is_object()) return commands;
  auto scripts = document.root()["scripts"].members();
  // "bench" is the usual one, and "bench:watch" is not.
  std::ranges::stable_sort(scripts, {}, [](const auto& script) { return script.first.size(); });
  for (const auto& [name, script] : scripts) {
    for (const auto& piece : split(replace_all(script.text(), "&&", "\n"), "\n")) {
      try {
        commands.push_back(split_words(piece));
      } catch (const InputError&) {
      }
    }
  }
  return commands;
}

/// As a command from the top of the project, whose program is `words[program]`.
std::string started_in(const fs::path& package, const PackageManager& manager, Strings words,
                       std::size_t program) {
  const bool is_node = words[program] == "node" && &manager != &kYarn;
  // A package manager takes longer to start than most samples do.
  const bool is_direct = package.empty() && &manager != &kYarn;
  if (is_direct && !is_node) words[program] = "node_modules/.bin/" + words[program];
  for (auto& word : words) {
    const auto equals = word.find('=');
    word = &word < &words[program]
               ? word.substr(0, equals + 1) + shell_word(word.substr(equals + 1))
               : shell_word(word);
  }
  if (!is_direct)
    words[program] = fill(package.empty() ? manager.execute
                          : is_node       ? "env -C {folder}"
                                          : manager.execute_there,
                          {{"folder", shell_word(package.string())}}) +
                     ' ' + words[program];
  return join(words, " ");
}

/// The place of its program, after any variables.
std::size_t program_in(Strings& words) {
  std::erase(words, "cross-env");
  return static_cast<std::size_t>(
      std::ranges::find_if(words, [](const std::string& word) { return !contains(word, "="); }) -
      words.begin());
}

/// One scenario for each package that has benchmarks and depends on vitest.
void propose_vitest(const Project& project, const PackageManager& manager, Proposal& proposal) {
  std::set<fs::path> packages;
  for (const auto& file : project.benchmark_files(Measure::kVitest)) {
    const auto package = project.home_of(file, "package.json", "\"vitest\"");
    if (package && contains(project.text(file), "bench") &&
        !contains(project.text(file), "tinybench") && !contains(project.text(file), "mitata"))
      packages.insert(*package);
  }
  // One at the top finds the files of all.
  if (packages.contains("")) packages = {""};
  for (const auto& package : packages) {
    Strings own{"vitest", "bench"};
    for (Strings words : commands_in(project, package)) {
      const std::size_t program = program_in(words);
      if (program + 1 >= words.size() || words[program] != "vitest" ||
          std::ranges::count(words, "bench") == 0)
        continue;
      own = std::move(words);
      break;
    }
    // Our script says that, and vitest takes a flag only once.
    std::erase_if(own, [](const std::string& word) {
      return word == "--run" || word == "--no-watch" || word == "--watch";
    });
    const std::size_t program = program_in(own);
    proposal.scenarios.push_back({package.empty() ? "vitest" : package.string(),
                                  started_in(package, manager, own, program), Measure::kVitest,
                                  "file"});
  }
}

/// The package's own way to run a file, with its flags for Node; or else the plain one.
std::string command_for(const Project& project, const PackageManager& manager,
                        const fs::path& file) {
  const fs::path package = project.home_of(file, "package.json").value_or("");
  for (Strings words : commands_in(project, package)) {
    const std::size_t program = program_in(words);
    const auto is_the_file = [&](const std::string& word) {
      return (package / word).lexically_normal() == file;
    };
    if (program < words.size() &&
        std::ranges::count(split("node tsx ts-node jiti"), words[program]) > 0 &&
        std::ranges::any_of(words, is_the_file))
      return started_in(package, manager, words, program);
  }
  const bool has_tsx = file.extension().native().ends_with("ts") &&
                       contains(project.text(package / "package.json"), "\"tsx\"");
  return started_in(package, manager, {has_tsx ? "tsx" : "node", file.lexically_relative(package)},
                    0);
}

/// Such as "bench/bench-*.js", if that is all of the files and no other.
std::string pattern_for(const Project& project, const Strings& files) {
  const fs::path first = files.front();
  const std::string start(files.front().begin(),
                          std::ranges::mismatch(files.front(), files.back()).in1);
  const std::string pattern =
      start.substr(0, start.find_last_of("/-_.") + 1) + '*' + first.extension().string();
  return files.size() > 1 && shell_word(start) == start && project.find(pattern) == files ? pattern
                                                                                          : "";
}

void propose_harness(const Project& project, const PackageManager& manager, Measure measure,
                     Proposal& proposal, bool has_workspaces) {
  const std::string library =
      measure == Measure::kBenchmarkJs ? "benchmark" : std::string(traits_of(measure).name);
  std::map<fs::path, Strings> by_folder;
  for (const auto& file : project.benchmark_files(measure)) {
    const auto package = project.home_of(file, "package.json", '"' + library + "\":");
    if (!package || file.ends_with(".d.ts")) continue;
    by_folder[fs::path(file).parent_path()].push_back(file);
    const std::string install = "npm install" + as_words({*package}, "--prefix");
    if (!package->empty() && !has_workspaces && std::ranges::count(proposal.install, install) == 0)
      proposal.install.push_back(install);
  }
  for (const auto& [folder, files] : by_folder) {
    // A pattern takes in the files that are added later.
    const std::string pattern = pattern_for(project, files);
    if (!pattern.empty() &&
        command_for(project, manager, files.front()) == "node " + files.front()) {
      proposal.scenarios.push_back(
          {pattern,
           fmt::format(R"(sh -c 'for file in {}; do node "$file" || exit; done')", pattern),
           measure, "file"});
      continue;
    }
    for (const auto& file : files)
      proposal.scenarios.push_back({file, command_for(project, manager, file), measure});
  }
}

}  // namespace

void propose_node(const Project& project, Proposal& proposal) {
  if (!project.has("package.json")) return;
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
  for (const Measure measure : {Measure::kTinybench, Measure::kMitata, Measure::kBenchmarkJs})
    propose_harness(project, manager, measure, proposal, has_workspaces);
  for (const char* pattern : {"**/bench*.*js", "bench*/*.*js"}) {
    for (const auto& file : project.find(pattern))
      proposal.programs.push_back(command_for(project, manager, file));
  }
  proposal.first_steps.emplace_back(
      R"(In JavaScript, install tinybench as a development dependency, and write bench/work.mjs:
    import { Bench } from "tinybench";
    import { work } from "../index.js";
    await new Bench().add("work", () => work()).run();)");
  proposal.steps +=
      "      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0\n        "
      "with:\n          node-version: lts/*\n";
  proposal.image = "node:lts";
  if (*manager.set_up == '\0') return;
  proposal.steps += fmt::format("      - run: {}\n", manager.set_up);
  proposal.set_up.emplace_back(manager.set_up);
}

}  // namespace benchpair::init
