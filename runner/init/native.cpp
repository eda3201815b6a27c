#include <algorithm>

#include "common/json/document.hpp"
#include "common/suite/words.hpp"
#include "runner/checkout/tree.hpp"
#include "runner/init/proposal.hpp"

namespace benchpair::init {
namespace {

constexpr const char* kFirstInCpp =
    R"(In C or C++, link a file like this with Google Benchmark's benchmark_main:
    #include <benchmark/benchmark.h>
    void Work(benchmark::State& state) { for (auto _ : state) benchmark::DoNotOptimize(work()); }
    BENCHMARK(Work);)";
constexpr const char* kProbe = ".benchpair-probe";

/// Those with the word in their name that are off, but for Google Benchmark's own.
Strings options_about(std::string_view word, const Project& project) {
  Strings options;
  for (const auto& line : split(project.text(fs::path(kProbe) / "CMakeCache.txt"), "\n")) {
    const std::string name = line.substr(0, line.find(':'));
    const bool is_off =
        line == name + ":BOOL=OFF" || line == name + ":BOOL=FALSE" || line == name + ":BOOL=0";
    const Strings parts = split(name, "_");
    if (is_off && !parts.empty() && (parts.size() == 1 || parts[0] != "BENCHMARK") &&
        parts.back().starts_with(word) && !contains(name, "DISABLE") && !contains(name, "SKIP") &&
        !contains(name, "NO_") && !contains(name, "USE_"))
      options.push_back("-D" + name + "=ON");
  }
  return options;
}

/// From CMake's file API. Returns the names of the targets that are benchmarks.
std::set<std::string> read_targets(const Project& project, Proposal& proposal) {
  const Strings sources = project.benchmark_files(Measure::kGoogleBenchmark);
  std::set<std::string> names;
  proposal.programs.clear();
  const fs::path replies = project.folder() / kProbe / ".cmake/api/v1/reply";
  for (const auto& file : matching(list_files(replies), {"target-*.json"})) {
    const json::Document document(read_file(replies / file), "CMake's reply");
    const json::Node target = document.root();
    if (target["type"].text() != "EXECUTABLE") continue;
    const fs::path path = project.folder() / kProbe / target["artifacts"].at(0)["path"].text();
    const std::string command = shell_word(
        ("build" / path.lexically_relative(project.folder() / kProbe)).lexically_normal().string());
    const bool is_benchmark =
        std::ranges::any_of(target["sources"].items(), [&](const json::Node& source) {
          return std::ranges::binary_search(sources, source["path"].text()) &&
                 contains(project.text(source["path"].text()), "benchmark::");
        });
    if (is_benchmark && names.insert(target["name"].text()).second)
      proposal.scenarios.push_back({target["name"].text(), command, Measure::kGoogleBenchmark});
    if (!contains(target["name"].text(), "test")) proposal.programs.push_back(command);
  }
  return names;
}

}  // namespace

void propose_cmake(const Project& project, Proposal& proposal) {
  if (!project.has("CMakeLists.txt")) return;
  proposal.kinds.emplace_back("CMake");
  proposal.set_up.emplace_back(
      "command -v cmake || (apt-get update && apt-get install --yes cmake)");
  proposal.first_steps.emplace_back(kFirstInCpp);
  write_file(project.folder() / kProbe / ".cmake/api/v1/query/codemodel-v2", "");
  Strings options{"-DCMAKE_BUILD_TYPE=Release"};
  const auto configure = [&] {
    Strings words{"cmake", "-S", ".", "-B", kProbe};
    words.insert(words.end(), options.begin(), options.end());
    return project.ask(words);
  };
  process::Outcome configured = configure();
  std::set<std::string> targets;
  if (configured.succeeded()) targets = read_targets(project, proposal);
  // Benchmarks are often behind an option of their own, or behind that of the tests.
  const bool has_sources = !project.benchmark_files(Measure::kGoogleBenchmark).empty();
  for (const char* word : {"BENCH", "TEST", "BENCH"}) {
    const Strings more = options_about(word, project);
    if (!has_sources || !targets.empty() || more.empty()) continue;
    options.insert(options.end(), more.begin(), more.end());
    configured = configure();
    if (configured.succeeded()) targets = read_targets(project, proposal);
  }
  proposal.has_answered(
      "cmake", configured,
      "Install what it lacks, here and in the workflow, or edit `build` in bench.toml.");
  proposal.build = {"cmake -S . -B build " + join(options, " "),
                    "cmake --build build --parallel 4" +
                        (targets.empty() ? "" : " --target" + as_words(targets))};
}

void propose_make(const Project& project, Proposal& proposal, bool may_build) {
  const bool is_meson = project.has("meson.build");
  if (project.has("CMakeLists.txt") ||
      !(is_meson || project.has("Makefile") || project.has("GNUmakefile")) ||
      project.find("**/*.c").size() + project.find("**/*.cc").size() +
              project.find("**/*.cpp").size() ==
          0)
    return;
  proposal.kinds.emplace_back(is_meson ? "Meson" : "Make");
  proposal.first_steps.emplace_back(kFirstInCpp);
  proposal.build = is_meson
                       ? Strings{"meson setup build --buildtype release", "meson compile -C build"}
                       : Strings{"make -j4"};
  const Strings sources = list_files(project.folder());
  for (const auto& step : may_build ? proposal.build : Strings()) {
    if (!proposal.has_answered(split(step).front(), project.ask(split(step)),
                               "Edit `build` in bench.toml."))
      return;
  }
  for (const auto& file : list_files(project.folder())) {
    const fs::path path = project.folder() / file;
    if (std::ranges::binary_search(sources, file) || fs::is_symlink(path) ||
        contains(file, ".so") || contains(file, "meson-private") ||
        (fs::status(path).permissions() & fs::perms::owner_exec) == fs::perms::none)
      continue;
    const std::string command = shell_word("./" + file);
    const std::string bytes = text_if_any(path);
    if (contains(bytes, "benchmark_list_tests") || contains(bytes, "libbenchmark"))
      proposal.scenarios.push_back({file, command, Measure::kGoogleBenchmark});
    proposal.programs.push_back(command);
  }
}

}  // namespace benchpair::init
