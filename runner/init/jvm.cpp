#include <algorithm>

#include "common/suite/words.hpp"
#include "runner/init/proposal.hpp"

namespace benchpair::init {
namespace {

std::string_view between(std::string_view text, std::string_view opening,
                         std::string_view closing) {
  const auto start = text.find(opening);
  if (start == std::string_view::npos) return {};
  text.remove_prefix(start + opening.size());
  return text.substr(0, text.find(closing));
}

/// Those that are named for benchmarks or that bring JMH. A parent may have them too.
std::set<std::string> profiles_for_jmh(const Project& project, const fs::path& module,
                                       Proposal& proposal) {
  std::set<std::string> profiles;
  const std::string pom = project.text(module / "pom.xml");
  for (auto at = pom.find("<profile>"); at != std::string::npos;
       at = pom.find("<profile>", at + 1)) {
    const std::string_view profile =
        between(std::string_view(pom).substr(at), "<profile>", "</profile>");
    if (contains(profile, "jmh-")) profiles.emplace(trim(between(profile, "<id>", "</id>")));
  }
  const process::Outcome listed = project.ask({"mvn", "--batch-mode", "help:all-profiles"}, module);
  proposal.has_answered("mvn", listed, "If a profile builds the benchmarks, add it to `build`.");
  for (const auto& line : split(listed.output, "\n")) {
    const std::string name(between(line, "Profile Id: ", " "));
    if (contains(name, "bench") || contains(name, "jmh")) profiles.insert(name);
  }
  return profiles;
}

/// Few builds make a jar of the benchmarks, but Maven can always tell what they need.
void propose_maven(const Project& project, const fs::path& module, Proposal& proposal) {
  const bool is_of_parent =
      !module.empty() &&
      contains(project.text("pom.xml"), fmt::format("<module>{}", module.begin()->string()));
  const std::string where = module.empty() ? ""
                            : is_of_parent ? as_words({module}, "-pl") + " -am"
                                           : as_words({module / "pom.xml"}, "-f");
  // Apache's check for licences would refuse bench.toml, and such a profile runs the benchmarks.
  proposal.build.push_back(
      fmt::format("mvn --batch-mode --quiet{}{} -Drat.skip -Dmaven.compiler.proc=full {} "
                  "dependency:copy-dependencies",
                  where, as_words(profiles_for_jmh(project, module, proposal), "-P"),
                  is_of_parent ? "-DskipTests -Dexec.skip package" : "test-compile"));
  const std::string path =
      fmt::format("{0}/test-classes:{0}/classes:{0}/dependency/*", (module / "target").string());
  proposal.scenarios.push_back({(module / "jmh").string(),
                                fmt::format("java -cp {} org.openjdk.jmh.Main", shell_word(path)),
                                Measure::kJmh});
}

void propose_gradle(const Project& project, const fs::path& module, Proposal& proposal) {
  if (!contains(project.text(module / "build.gradle") + project.text(module / "build.gradle.kts"),
                "champeau") &&
      !project.has(module / "src/jmh")) {
    proposal.problems.push_back(
        fmt::format("Gradle builds the benchmarks in '{}' without JMH's plugin. In bench.toml, set "
                    "`build` to the task that makes their jar, "
                    "`command` to \"java -jar THAT.jar\" and `measure` to \"jmh\".",
                    (module / "src").string()));
    return;
  }
  const std::string task = replace_all((fs::path("/") / module / "jmhJar").string(), "/", ":");
  proposal.build.push_back(fmt::format("{} --quiet --no-daemon {}",
                                       project.has("gradlew") ? "./gradlew" : "gradle",
                                       shell_word(task)));
  // The jar's name has the version, which a pull request may change.
  proposal.build.push_back("sh -c " +
                           shell_word(fmt::format("cd {} && cp libs/*-jmh.jar benchmarks.jar",
                                                  shell_word((module / "build").string()))));
  proposal.scenarios.push_back(
      {(module / "jmh").string(),
       "java -jar " + shell_word((module / "build/benchmarks.jar").string()), Measure::kJmh});
}

}  // namespace

void propose_jvm(const Project& project, Proposal& proposal) {
  const bool is_maven = project.has("pom.xml");
  if (!is_maven && project.find("*.gradle*").empty()) return;
  proposal.kinds.emplace_back(is_maven ? "Maven" : "Gradle");
  proposal.image = is_maven ? "maven:latest" : "gradle:latest";
  proposal.first_steps.emplace_back(
      R"(On the JVM, depend on jmh-core and jmh-generator-annprocess, and write:
    public class WorkBenchmark {
        @org.openjdk.jmh.annotations.Benchmark public Object work() { return Work.run(); }
    })");
  std::set<fs::path> modules;
  for (const auto& file : project.benchmark_files(Measure::kJmh)) {
    modules.insert(is_maven ? project.home_of(file, "pom.xml").value_or("")
                            : std::max(project.home_of(file, "build.gradle"),
                                       project.home_of(file, "build.gradle.kts"))
                                  .value_or(""));
  }
  for (const auto& module : modules)
    (is_maven ? propose_maven : propose_gradle)(project, module, proposal);
}

}  // namespace benchpair::init
