#include "runner/frameworks/framework.hpp"

#include <algorithm>

namespace benchpair::frameworks {

const Framework& framework_for(Measure measure) {
  static constexpr std::array kFrameworks{
      Framework{.measure = Measure::kGo,
                .files = {"*_test.go", "func Benchmark", "*_test.go|testdata/**", false, true},
                .list = list_go,
                .read = read_go,
                .lists_by_running = true},
      Framework{.measure = Measure::kGoogleBenchmark,
                .files = {"*.cc|*.cpp|*.cxx|*.cu|*.h|*.hh|*.hpp",
                          "benchmark/benchmark.h|benchmark::State"},
                .list = list_google_benchmark,
                .read = read_google_benchmark,
                .rates_use_cpu_time = true},
      Framework{.measure = Measure::kPytestBenchmark,
                .files = {"test*.py|*_test.py|*_tests.py|bench*.py|*_bench*.py",
                          "benchmark(|benchmark.pedantic(|@benchmark|benchmark,|benchmark)",
                          "conftest.py", true, true},
                .list = list_pytest,
                .together = with_plan,
                .lists_by_running = true},
      Framework{Measure::kCriterion,
                {"*.rs", "criterion_group!|criterion_main!|use criterion"},
                list_criterion},
      Framework{Measure::kJmh, {"*.java|*.kt|*.scala|*.groovy", "org.openjdk.jmh"}, list_jmh},
      Framework{.measure = Measure::kPyperf,
                .files = {"*.py", "pyperf.Runner(|from pyperf import"},
                .list = list_pyperf,
                .lists_by_running = true},
      Framework{.measure = Measure::kVitest,
                .files = {"*.bench.*|*.benchmark.*", "", "", true, true},
                .list = list_vitest,
                .together = with_plan,
                .read = read_vitest,
                .lists_by_running = true},
      Framework{
          .measure = Measure::kJson, .list = list_json, .read = read_json, .is_unknown = true}};
  return *std::ranges::find(kFrameworks, measure, &Framework::measure);
}

formats::Results read_results_file(const Context& context, const std::string& /*output*/) {
  return formats::open_results(context.results());
}

std::string Context::compile(const Command& command) const {
  const auto began = Clock::now();
  const auto outcome = process::run(command);
  compilations.push_back(command);
  build_seconds += seconds_since(began);
  launcher.require_success(side, command, outcome);
  return outcome.output;
}

Command with_plan(const Context& context, Command command, const Plan& plan) {
  std::string lines;
  for (const auto& [name, count] : plan) lines += fmt::format("{} {}\n", count, name);
  write_file(command.environment["BENCHPAIR_PLAN"] = context.scratch / "plan", lines);
  command.environment["BENCHPAIR_PIPES"] = command.talks_in;
  return command;
}

Listing list_through_plugin(const Context& context, const Command& command) {
  Command once = command;
  const fs::path names = once.environment["BENCHPAIR_LIST"] = context.scratch / "names";
  write_file(names, "");
  context.run(once);
  Listing listing;
  for (const auto& line : split(read_file(names), "\n")) {
    // The count goes in the plan.
    if (line.starts_with('+'))
      listing.calls[line.substr(1)] = {command, [](std::uint64_t) { return Strings{}; }};
    if (line.starts_with('-')) listing.skipped.push_back(line.substr(1));
  }
  return listing;
}

Command with(Command command, const Strings& words) {
  command.words.insert(command.words.end(), words.begin(), words.end());
  return command;
}

void add_default(Command& command, const Strings& words, const std::string& alias) {
  const auto flag_of = [](const std::string& word) { return word.substr(0, word.find('=')); };
  const auto sets_it = [&](const std::string& word) {
    return flag_of(word) == flag_of(words.front()) || (!alias.empty() && flag_of(word) == alias);
  };
  if (std::ranges::none_of(command.words, sets_it)) command = with(command, words);
}

std::string escaped(std::string_view name) {
  std::string pattern;
  for (const char next : name) {
    if (contains(R"(\.[(){*+?|^$)", {&next, 1})) pattern += '\\';
    pattern += next;
  }
  return pattern;
}

bool is_tool(const Command& command, std::string_view tool) {
  return command.words.size() > 1 && fs::path(command.words[0]).filename() == tool;
}

std::string value_of_flag(const Command& command, const std::string& flag) {
  std::string value;
  for (const auto& word : command.words) {
    if (word.starts_with(flag + '=')) value = word.substr(flag.size() + 1);
  }
  return value;
}

}  // namespace benchpair::frameworks
