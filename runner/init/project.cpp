#include "runner/init/project.hpp"

#include <algorithm>

#include "common/json/writer.hpp"
#include "common/suite/words.hpp"
#include "runner/init/node.hpp"

namespace benchpair {
namespace {

std::string as_words(Strings files) {
  for (auto& file : files) file = shell_word(file);
  return join(files, " ");
}

void propose_python(const Project& project, Proposal& proposal) {
  proposal.kinds.emplace_back("Python");
  proposal.image = "python:3";
  Strings packages;
  if (project.has("requirements.txt")) packages.emplace_back("-r requirements.txt");
  if (project.has("pyproject.toml") || project.has("setup.py")) packages.emplace_back(".");
  Strings tests = project.find("**/*test*.py", "benchmark(");
  if (tests.empty()) tests = project.find("**/*test*.py", "benchmark.pedantic(");
  if (!tests.empty()) {
    packages.emplace_back("pytest pytest-benchmark");
    proposal.scenarios.push_back(
        {"pytest", ".venv/bin/python -m pytest " + as_words(tests), "pytest-benchmark"});
  }
  const Strings scripts = project.find("**/*.py", "pyperf.Runner(");
  if (!scripts.empty()) packages.emplace_back("pyperf");
  for (const auto& script : scripts)
    proposal.scenarios.push_back({script, ".venv/bin/python " + shell_word(script), "pyperf"});
  proposal.scenarios.push_back({"main", ".venv/bin/python main.py"});
  proposal.install.insert(proposal.install.end(), {"python3 -m venv .venv",
                                                   ".venv/bin/pip install " + join(packages, " ")});
}

void propose_go(const Project& project, Proposal& proposal) {
  proposal.kinds.emplace_back("Go");
  proposal.image = "golang:latest";
  if (project.find("**/*_test.go", "func Benchmark").empty()) {
    proposal.build.emplace_back("go build -buildvcs=false -o benchmarked .");
    proposal.scenarios.push_back({"main", "./benchmarked"});
  } else {
    proposal.build.emplace_back("go build -buildvcs=false ./...");
    proposal.scenarios.push_back({"go", "go test -buildvcs=false ./...", "go"});
  }
  proposal.steps +=
      "      - uses: actions/setup-go@v7\n        with:\n          go-version-file: go.mod\n";
}

/// The word after `opening` in the text, such as a package's or a target's name.
std::string name_after(std::string_view text, std::string_view opening) {
  const auto found = text.find(opening);
  const Strings words = split(text.substr(std::min(found, text.size()))
                                  .substr(found == std::string_view::npos ? 0 : opening.size()),
                              " \t\r\n=\"()");
  return words.empty() ? "program" : words.front();
}

void propose_cargo(const Project& project, Proposal& proposal) {
  proposal.kinds.emplace_back("Cargo");
  proposal.image = "rust:latest";
  // The flag wins over a CARGO_TARGET_DIR, which both sides would share.
  if (project.find("**/Cargo.toml", "criterion").empty()) {
    proposal.build.emplace_back("cargo build --release --target-dir {dir}/target");
    proposal.scenarios.push_back(
        {"main", shell_word("target/release/" + name_after(project.text("Cargo.toml"), "\nname"))});
  } else {
    proposal.build.emplace_back("cargo bench --no-run --target-dir {dir}/target");
    proposal.scenarios.push_back(
        {"criterion", "cargo bench --target-dir {dir}/target", "criterion"});
  }
}

void propose_cmake(const Project& project, Proposal& proposal) {
  proposal.kinds.emplace_back("CMake");
  proposal.set_up.emplace_back(
      "command -v cmake || (apt-get update && apt-get install --yes cmake)");
  proposal.build.insert(proposal.build.end(), {"cmake -S . -B build -DCMAKE_BUILD_TYPE=Release",
                                               "cmake --build build --parallel 4"});
  constexpr std::string_view kLink = "target_link_libraries";
  for (const auto& file : project.find("**/CMakeLists.txt", "benchmark")) {
    for (const auto& call : split(project.text(file), ")")) {
      const Strings words = split(call.substr(std::min(call.find(kLink), call.size())), " \t\r\n(");
      const auto is_library = [](const std::string& word) {
        return word.starts_with("benchmark::") || word == "benchmark" || word == "benchmark_main";
      };
      if (words.size() < 3 || std::none_of(words.begin() + 2, words.end(), is_library) ||
          contains(words[1], "$"))
        continue;
      proposal.scenarios.push_back(
          {words[1], shell_word(("build" / fs::path(file).parent_path() / words[1]).string()),
           "google-benchmark"});
    }
  }
  proposal.scenarios.push_back(
      {"main",
       shell_word("build/" + name_after(project.text("CMakeLists.txt"), "add_executable"))});
}

void propose_jmh(const Project& project, Proposal& proposal) {
  const Strings modules = project.find("**/pom.xml", "jmh-core");
  if (modules.empty()) return;
  proposal.kinds.emplace_back("Maven");
  proposal.image = "maven:latest";
  proposal.build.emplace_back("mvn --batch-mode --quiet package -DskipTests");
  proposal.scenarios.push_back(
      {"jmh",
       "java -jar " +
           shell_word((fs::path(modules.back()).parent_path() / "target/benchmarks.jar").string()),
       "jmh"});
}

std::size_t count_benchmarks(const Project& project) {
  std::size_t count = 0;
  for (const auto& [files, mark] : {std::pair{"**/*_test.go", "func Benchmark"},
                                    {"**/*_test.go", "b.Run("},
                                    {"**/*.c[cp]*", "BENCHMARK("},
                                    {"**/*.rs", ".bench_"},
                                    {"**/*.py", "benchmark("},
                                    {"**/*.bench.*", "bench("},
                                    {"**/*.java", "@Benchmark"}}) {
    for (const auto& file : project.find(files, mark)) {
      const std::string text = project.text(file);
      for (auto at = text.find(mark); at != std::string::npos; at = text.find(mark, at + 1))
        ++count;
    }
  }
  return count;
}

/// JSON's strings and lists of strings are TOML's too.
template <typename Value>
std::string toml_line(std::string_view key, const Value& value) {
  json::Writer out;
  out.value(value);
  return fmt::format("{} = {}", key, replace_all(out.line(), "\",\"", "\", \""));
}

}  // namespace

Proposal propose_suite(const fs::path& folder) {
  const Project project(folder);
  Proposal proposal;
  if (project.has("package.json")) propose_node(project, proposal);
  if (project.has("pyproject.toml") || project.has("setup.py") || project.has("requirements.txt"))
    propose_python(project, proposal);
  if (project.has("go.mod")) propose_go(project, proposal);
  if (project.has("Cargo.toml")) propose_cargo(project, proposal);
  if (project.has("CMakeLists.txt")) propose_cmake(project, proposal);
  if (project.has("pom.xml")) propose_jmh(project, proposal);
  proposal.benchmarks = count_benchmarks(project);
  proposal.has_submodules = project.has_here_or_above(".gitmodules");
  proposal.has_large_files = !project.find("**/.gitattributes", "filter=lfs").empty();
  if (project.has("bench")) proposal.fixtures.emplace_back("bench/**");

  auto& scenarios = proposal.scenarios;
  const Proposal::Scenario guess =
      scenarios.empty() ? Proposal::Scenario{"main", "./your-program"} : scenarios.front();
  std::erase_if(scenarios,
                [](const Proposal::Scenario& scenario) { return scenario.measure.empty(); });
  if (scenarios.empty()) scenarios.push_back(guess);
  return proposal;
}

std::string suite_text(const Proposal& proposal) {
  std::string text =
      "# What benchpair measures. Commands run in each revision's own copy of this folder.\n";
  text += proposal.install.empty() ? "" : toml_line("install", proposal.install);
  text += proposal.build.empty() ? "# build = \"make\"\n" : toml_line("build", proposal.build);
  text += "\n# Both sides run the head's copy of these files. Never list the code under test.\n";
  text += proposal.fixtures.empty() ? "# fixtures = [\"bench/**\"]\n"
                                    : toml_line("fixtures", proposal.fixtures);
  for (const auto& scenario : proposal.scenarios) {
    text += "\n[[scenario]]\n" + toml_line("name", scenario.name);
    if (scenario.measure.empty())
      text += "# A guess: put a command here that exercises your code for 50 ms or more.\n";
    text += toml_line("command", scenario.command);
    if (!scenario.measure.empty()) text += toml_line("measure", scenario.measure);
  }
  return text;
}

}  // namespace benchpair
