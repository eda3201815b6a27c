#include "runner/compare/provenance.hpp"

#include <sched.h>
#include <sys/utsname.h>

#include <fstream>
#include <iomanip>
#include <set>
#include <sstream>
#include <thread>

#include "common/cli/command_line.hpp"
#include "common/json/document.hpp"
#include "common/support/environment.hpp"
#include "common/support/inert.hpp"
#include "common/support/log.hpp"
#include "runner/measures/launcher.hpp"

namespace benchpair {
namespace {

std::optional<std::uint64_t> number_from(const char* variable) {
  const std::string text = environment_value(variable);
  const auto number = parse_unsigned(text);
  if (!number && !text.empty())
    throw InputError("{}: expected a whole number, found {}", variable, quote(text));
  return number;
}

std::string sha_from(const char* variable, const std::string& fallback) {
  std::string sha = lowercase(environment_value(variable, fallback));
  if (!sha.empty() && !is_object_name(sha))
    throw InputError("{}: expected a full commit hash, found {}", variable, quote(sha));
  return sha;
}

/// What the CI event says of its pull request.
struct Event {
  std::optional<std::uint64_t> number;
  std::string base;
  std::string head;
};

Event read_event() {
  const std::string path = environment_value("GITHUB_EVENT_PATH");
  if (path.empty() || !fs::exists(path)) return {};
  const json::Document document(read_file(path), path);
  const json::Node pull = document.root()["pull_request"];
  if (!pull.has("number")) return {};
  return {pull["number"].whole(), pull["base"]["sha"].text_or_empty(),
          pull["head"]["sha"].text_or_empty()};
}

/// The two parents, if the head is a merge that is not itself the pull request's head.
Strings merge_parents(const Source& head, const Event& event) {
  const auto& git = head.git();
  const auto commit = git ? git->commit(head.commit()) : std::nullopt;
  const bool is_merge =
      commit && commit->parents.size() == 2 && head.commit() != sha_from("HEAD_SHA", event.head);
  return is_merge ? commit->parents : Strings{};
}

std::string line_of(const fs::path& file, std::string_view start = "") {
  std::ifstream stream(file);
  for (std::string line; std::getline(stream, line);) {
    if (line.starts_with(start)) return std::string(trim(line.substr(line.find(':') + 1)));
  }
  return "";
}

Machine describe_machine() {
  utsname system{};
  uname(&system);
  Machine machine{.cpu = line_of("/proc/cpuinfo", "model name"),
                  .kernel = fmt::format("{} {}", system.sysname, system.release),
                  .governor = line_of(fmt::format(
                      "/sys/devices/system/cpu/cpu{}/cpufreq/scaling_governor", sched_getcpu()))};
  if (machine.cpu.empty()) machine.cpu = system.machine;
  if (double load = 0; getloadavg(&load, 1) == 1) machine.load = load;
  return machine;
}

/// Throughout the next few milliseconds. The load average would count a build that has just ended.
std::uint64_t other_running_threads() {
  constexpr int kLooks = 5;
  std::uint64_t fewest = UINT64_MAX;
  for (int look = 0; look < kLooks && fewest > 1; ++look) {
    if (look > 0) std::this_thread::sleep_for(std::chrono::milliseconds(5));
    const Strings words = split(line_of("/proc/stat", "procs_running"));
    fewest = std::min(fewest, words.empty() ? 1 : parse_unsigned(words.back()).value_or(1));
  }
  return std::max<std::uint64_t>(fewest, 1) - 1;
}

}  // namespace

std::string time_now_as(const char* format) {
  const std::time_t now = std::time(nullptr);
  std::ostringstream text;
  text << std::put_time(std::gmtime(&now), format);
  return text.str();
}

Provenance describe_run(const Sources& sources) {
  const Event event = read_event();
  const Strings parents = merge_parents(sources.head, event);
  const std::string measured_base = sources.base ? sources.base->commit() : "";
  const bool is_test_merge =
      !parents.empty() && (event.number || parents[0] == measured_base ||
                           sha_from("MERGE_SHA", "") == sources.head.commit());
  Provenance provenance{
      .tool_version = std::string(cli::version()),
      .created_at = time_now_as("%FT%TZ"),
      .base_sha = is_test_merge ? parents[0] : sha_from("BASE_SHA", event.base),
      .head_sha = sha_from("HEAD_SHA", is_test_merge ? parents[1] : sources.head.commit()),
      .merge_sha = sha_from("MERGE_SHA", is_test_merge ? sources.head.commit() : ""),
      .repository = environment_value("GITHUB_REPOSITORY",
                                      environment_value("CI_MERGE_REQUEST_PROJECT_PATH")),
      .repository_id = number_from("GITHUB_REPOSITORY_ID"),
      .pr_number = number_from("PR_NUMBER"),
      .run_id = number_from("GITHUB_RUN_ID"),
      .run_attempt = number_from("GITHUB_RUN_ATTEMPT"),
      .dirty = sources.head.dirty() || (sources.base && sources.base->dirty()),
      .base = {.tree = (sources.base ? *sources.base : sources.head).tree()},
      .head = {.tree = sources.head.tree()},
      .machine = describe_machine()};
  if (!provenance.pr_number)
    provenance.pr_number = event.number ? event.number : number_from("CI_MERGE_REQUEST_IID");
  // What was checked out counts for more than what was announced.
  if (!measured_base.empty() &&
      (provenance.base_sha.empty() || measured_base != sources.head.commit()))
    provenance.base_sha = measured_base;
  return provenance;
}

std::string true_baseline(const Source& head, const std::string& asked) {
  const Event event = read_event();
  const Strings parents = merge_parents(head, event);
  const bool is_test_merge =
      !parents.empty() && (event.number || sha_from("MERGE_SHA", "") == head.commit());
  if (!is_test_merge || asked == parents[0] ||
      (asked != event.base && asked != environment_value("BASE_SHA")))
    return asked;
  log::info(fmt::format(
      "the event names {} as the base, but the test merge's first parent is {}; measuring that",
      asked, parents[0]));
  return parents[0];
}

void add_remarks_on_provenance(Artifact& artifact) {
  const Provenance& provenance = artifact.provenance;
  const Machine& machine = provenance.machine;
  if (!machine.governor.empty() && machine.governor != "performance") {
    artifact.noise.push_back(
        fmt::format("the CPU governor is '{}', so the clock speed may move; 'performance' holds it",
                    machine.governor));
  }
  if (const auto others = other_running_threads();
      others > 0 && 2 * others >= std::thread::hardware_concurrency()) {
    artifact.noise.push_back(fmt::format("other programs kept {} busy; stop them for less noise",
                                         count_of(others, "thread")));
  }
  if (provenance.dirty)
    artifact.method.emplace_back(
        "the tree is dirty: uncommitted changes were measured, so bench-publish will refuse this "
        "artifact");
  if (provenance.base.interpreter != provenance.head.interpreter &&
      !provenance.base.interpreter.empty() && !provenance.head.interpreter.empty()) {
    artifact.warnings.push_back(
        fmt::format("the interpreters differ: {} on the base, {} on the head",
                    provenance.base.interpreter, provenance.head.interpreter));
  }
}

std::string interpreters_of(const Suite& suite, const Folders& folders, Side side) {
  std::set<std::string> asked;
  std::set<std::string> versions;
  for (const auto& spec : suite.scenarios) {
    if (spec.measure == Measure::kFiles) continue;
    const Launcher launcher(spec, folders, process::chores(), 0);
    process::Command command =
        spec.service.empty() ? launcher.command(side) : launcher.server(side);
    const std::string program =
        spec.shell ? split(command.words.back()).front() : command.words.front();
    command.words = {program, "--version"};
    command.input.clear();
    if (!process::is_interpreter(program) ||
        !asked.insert(process::find_program(command).value_or("")).second)
      continue;
    const auto outcome = process::run(command, {{.timeout_seconds = 30}});
    const Strings lines = split(outcome.output + outcome.errors, "\r\n");
    if (outcome.succeeded() && !lines.empty())
      versions.insert(
          (lines[0].starts_with('v') ? fs::path(program).filename().string() + ' ' : "") +
          one_line(lines[0]));
  }
  return join(Strings(versions.begin(), versions.end()), ", ");
}

}  // namespace benchpair
