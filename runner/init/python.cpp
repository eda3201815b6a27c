#include <algorithm>

#include "common/suite/words.hpp"
#include "runner/checkout/manifests.hpp"
#include "runner/init/proposal.hpp"

namespace benchpair::init {
namespace {

constexpr const char* kPython = ".venv/bin/python";

struct Needs {
  /// The harnesses.
  std::set<std::string> packages;
  /// The words of the benchmarks' text, as keys of packages.
  std::set<std::string> words;
  std::set<std::string> groups;
  std::set<std::string> extras;

  void note(const Project& project, const Strings& files,
            std::initializer_list<const char*> harness) {
    packages.insert(harness.begin(), harness.end());
    for (const auto& file : files) {
      for (const auto& line : split(project.text(file), "\r\n")) {
        if (!contains(line, "import")) continue;
        for (const auto& word : split(line, " \t.,()\"'")) words.insert(package_key(word));
      }
    }
  }

  [[nodiscard]] bool is_wanted(const std::string& name) const {
    return contains(name, "bench") || contains(name, "codspeed") ||
           (packages.contains("pytest") && contains(name, "test"));
  }
};

void propose_pytest(const Project& project, Proposal& proposal, Needs& needs) {
  Strings files = project.benchmark_files(Measure::kPytestBenchmark);
  std::erase_if(files,
                [&](const std::string& file) { return !contains(project.text(file), "def test"); });
  if (files.empty()) return;
  std::string declared;
  for (const char* pattern :
       {"pyproject.toml", "setup.*", "tox.ini", "**/*requirements*.txt", "requirements/*"}) {
    for (const auto& file : project.find(pattern)) declared += project.text(file);
  }
  const bool is_codspeed =
      contains(declared, "codspeed") && !contains(declared, "pytest-benchmark");
  needs.note(project, files, {"pytest", is_codspeed ? "pytest-codspeed" : "pytest-benchmark"});
  // Folders, so that a file that is added later runs too.
  std::set<std::string> folders;
  bool are_named_as_tests = true;
  for (const fs::path file : files) {
    folders.insert(file.has_parent_path() ? file.begin()->string() : ".");
    are_named_as_tests &=
        file.filename().native().starts_with("test_") || file.native().ends_with("_test.py");
  }
  proposal.scenarios.push_back(
      {"pytest",
       fmt::format(
           "{} -m pytest{}{}", kPython,
           are_named_as_tests ? "" : " -o 'python_files=test*.py *_test*.py bench*.py *_bench*.py'",
           folders.contains(".") ? " ." : as_words(folders)),
       is_codspeed ? Measure::kPytestCodspeed : Measure::kPytestBenchmark, "file"});
}

void propose_scripts(const Project& project, Proposal& proposal, Needs& needs) {
  for (const auto& config : project.find("**/asv.conf.json")) {
    needs.note(project, project.benchmark_files(Measure::kAsv), {"asv-runner"});
    proposal.scenarios.push_back(
        {(fs::path(config).parent_path() / "asv").string(),
         fmt::format("{} -m asv run{}", kPython,
                     config == "asv.conf.json" ? "" : as_words({config}, "--config")),
         Measure::kAsv});
  }
  for (const auto& script : project.find("**/*.py", "pyperf.Runner(")) {
    needs.note(project, {script}, {"pyperf"});
    proposal.scenarios.push_back({script, kPython + as_words({script}), Measure::kPyperf});
  }
}

/// Those that are there for benchmarks or their tests, and those with a package that they import.
void choose_from(const json::Node& table, const Needs& needs, std::set<std::string>& chosen) {
  if (!table.is_object()) return;
  std::set<std::string> provided;
  for (const bool by_name : {true, false}) {
    for (const auto& [name, list] : table.members()) {
      Strings imported;
      for (const auto& word : split(list.dump(), " \"'[]{}<>=!~;:,()")) {
        if (needs.words.contains(package_key(word)) && !provided.contains(package_key(word)))
          imported.push_back(package_key(word));
      }
      if (by_name ? !needs.is_wanted(name) : imported.empty() || contains(name, "doc")) continue;
      chosen.insert(name);
      provided.insert(imported.begin(), imported.end());
    }
  }
}

void choose_groups(const Project& project, Needs& needs) {
  const json::Document document = toml_as_json(project.text("pyproject.toml"), "pyproject.toml");
  const json::Node top = document.root();
  needs.words.erase(package_key(top["project"]["name"].text_or_empty()));
  const json::Node poetry = top["tool"]["poetry"];
  for (const auto& table :
       {top["dependency-groups"], poetry["group"], top["tool"]["pdm"]["dev-dependencies"]})
    choose_from(table, needs, needs.groups);
  for (const auto& table : {top["project"]["optional-dependencies"], poetry["extras"]})
    choose_from(table, needs, needs.extras);
}

Strings install_with_pip(const Project& project, const Needs& needs) {
  std::set<std::string> lists;
  for (const char* pattern : {"*requirements*.txt", "requirements/*.txt",
                              "*bench*/*requirements*.txt", "test*/*requirements*.txt"}) {
    for (const auto& file : project.find(pattern)) {
      if (file == "requirements.txt" || needs.is_wanted(file)) lists.insert(file);
    }
  }
  const std::string pyproject = project.text("pyproject.toml");
  const bool is_package = project.has("setup.py") || contains(pyproject, "[project]") ||
                          contains(pyproject, "[build-system]");
  const Strings extras(needs.extras.begin(), needs.extras.end());
  const std::string wanted =
      (is_package ? as_words({extras.empty() ? "." : ".[" + join(extras, ",") + "]"}, "-e") : "") +
      as_words(lists, "-r") + as_words(needs.groups, "--group") + as_words(needs.packages);
  Strings steps{"python3 -m venv .venv"};
  if (!needs.groups.empty()) steps.emplace_back(".venv/bin/pip install 'pip>=25.1'");
  if (!wanted.empty()) steps.push_back(".venv/bin/pip install" + wanted);
  return steps;
}

/// Returns the tool's name; empty if there is no lock file.
std::string install_as_locked(const Project& project, const Needs& needs, Strings& steps) {
  std::string tool;
  if (project.has_here_or_above("uv.lock")) {
    tool = "uv";
    steps = {fmt::format("UV_PROJECT_ENVIRONMENT={{dir}}/.venv uv sync --frozen{}{}{}",
                         needs.groups.empty() ? "" : " --no-default-groups",
                         as_words(needs.groups, "--group"), as_words(needs.extras, "--extra"))};
  } else if (project.has("poetry.lock")) {
    tool = "poetry";
    steps = {"python3 -m venv .venv", "VIRTUAL_ENV={dir}/.venv poetry install" +
                                          as_words(needs.groups, "--with") +
                                          as_words(needs.extras, "--extras")};
  } else if (project.has("pdm.lock")) {
    tool = "pdm";
    steps = {"python3 -m venv .venv", "PDM_PYTHON={dir}/.venv/bin/python pdm sync" +
                                          as_words(needs.groups, "-G") +
                                          as_words(needs.extras, "-G")};
  }
  if (!tool.empty() && !needs.packages.empty())
    steps.push_back((tool == "uv" ? "uv pip install --python .venv" : ".venv/bin/pip install") +
                    as_words(needs.packages));
  return tool;
}

}  // namespace

void propose_python(const Project& project, Proposal& proposal) {
  Needs needs;
  propose_pytest(project, proposal, needs);
  propose_scripts(project, proposal, needs);
  if (proposal.scenarios.empty() && !project.has("pyproject.toml") && !project.has("setup.py") &&
      !project.has("requirements.txt"))
    return;
  proposal.image = "python:3";
  proposal.first_steps.emplace_back(R"(In Python, add to a file such as tests/test_speed.py:
    def test_work(benchmark):
        benchmark(your_package.work))");
  choose_groups(project, needs);
  const std::string tool = install_as_locked(project, needs, proposal.install);
  proposal.kinds.push_back(tool.empty() ? "pip" : tool);
  if (tool.empty()) {
    proposal.install = install_with_pip(project, needs);
  } else {
    proposal.steps += fmt::format("      - run: pipx install {}\n", tool);
    proposal.set_up.push_back("pip install " + tool);
  }
  for (const auto& script : project.find("bench*/*.py", "__main__"))
    proposal.programs.push_back(kPython + as_words({script}));
  if (project.has("main.py")) proposal.programs.push_back(kPython + as_words({"main.py"}));
}

}  // namespace benchpair::init
