#pragma once

// How a benchmark framework is asked for its benchmarks, and then for some of them. Each has one
// file here, and one row in framework.cpp.

#include <functional>

#include "common/formats/results.hpp"
#include "runner/measures/launcher.hpp"

namespace benchpair::frameworks {

using process::Command;

/// How long one reading should take, where we choose. It is some forty turns.
inline constexpr double kReadingMs = 25;

/// The one call of a harness that cannot be asked for less.
inline constexpr const char* kAllBenchmarks = "all benchmarks";

/// How to run one benchmark.
struct Call {
  /// For as many iterations as the framework sees fit.
  Command command;
  /// The words that make it that many instead. Empty where they cannot be fixed.
  std::function<Strings(std::uint64_t)> counted;
  /// Goes before the names of its results, where they alone would be ambiguous.
  std::string prefix;
  /// As the framework knows it, which may be with the side's own folder in it.
  std::string name;
};

/// One side's benchmarks, compiled and ready.
struct Listing {
  std::map<std::string, Call> calls;
  Strings skipped;
};

/// One side, and what its framework needs from us.
struct Context {
  const Launcher& launcher;
  Side side;
  /// A folder of the side's own.
  fs::path scratch;
  /// Adds up the time of builds, which no budget counts.
  double& build_seconds;
  std::vector<Command>& compilations;

  /// Where the commands leave their results.
  [[nodiscard]] std::string results() const { return scratch / "results"; }
  /// Returns the output. Unpinned and without a timeout, like any build.
  // NOLINTNEXTLINE(modernize-use-nodiscard): some commands are run for their effect.
  std::string compile(const Command& command) const;
  // NOLINTNEXTLINE(modernize-use-nodiscard): likewise.
  std::string run(const Command& command) const { return launcher.run(side, command).output; }
};

/// A benchmark, and its iterations; zero for the framework's own choice.
using Plan = std::vector<std::pair<std::string, std::uint64_t>>;

formats::Results read_results_file(const Context& context, const std::string& output);

/// Which files of a project are a framework's benchmarks. Each list is between bars.
struct FileRules {
  /// Those that define benchmarks have such a name, and one of the marks in their text.
  /// Without marks, the name will do.
  std::string_view names;
  std::string_view marks;
  /// From the folder of such a file: what belongs to it.
  std::string_view companions;
  /// The folder of a project's tests holds its benchmarks' helpers and inputs too.
  bool has_helpers_in_tests = false;
  /// It runs whatever files are there, where others run those that the build lists.
  bool finds_its_files = false;
};

struct Framework {
  Measure measure;
  FileRules files;
  /// Compiles and lists, untimed. Throws SideFailure.
  Listing (*list)(const Context&, Command);
  /// Makes one command run several benchmarks, for a framework that is slow to start. Given
  /// `talks_in`, it says each one's name before its timed part and an empty line after it, and
  /// waits for a line each time.
  Command (*together)(const Context&, Command, const Plan&) = nullptr;
  /// Throws InputError.
  formats::Results (*read)(const Context&, const std::string& output) = read_results_file;
  /// Its rates are for a second of CPU time, unless a benchmark's name says otherwise.
  bool rates_use_cpu_time = false;
  /// We know nothing of the harness: its one call runs all benchmarks, and its times may be means
  /// or medians.
  bool is_unknown = false;
  /// Its listing runs each benchmark, and so shows that all work.
  bool lists_by_running = false;
};

[[nodiscard]] const Framework& framework_for(Measure measure);

Listing list_criterion(const Context& context, Command command);
Listing list_go(const Context& context, Command command);
Listing list_google_benchmark(const Context& context, Command command);
Listing list_jmh(const Context& context, Command command);
Listing list_json(const Context& context, Command command);
Listing list_pyperf(const Context& context, Command command);
Listing list_pytest(const Context& context, Command command);
Listing list_vitest(const Context& context, Command command);
formats::Results read_go(const Context& context, const std::string& output);
formats::Results read_google_benchmark(const Context& context, const std::string& output);
formats::Results read_json(const Context& context, const std::string& output);
formats::Results read_vitest(const Context& context, const std::string& output);

// For the files of the frameworks.

/// For a plugin of ours: the plan as lines of "COUNT NAME", and the pipes, in its variables.
[[nodiscard]] Command with_plan(const Context& context, Command command, const Plan& plan);
/// Runs it with BENCHPAIR_LIST naming a file, where the plugin marks each name with + or, if it is
/// skipped, with -.
[[nodiscard]] Listing list_through_plugin(const Context& context, const Command& command);
[[nodiscard]] Command with(Command command, const Strings& words);
/// Adds the words, unless the user set the flag that they start with, under that name or `alias`.
void add_default(Command& command, const Strings& words, const std::string& alias = "");
/// The last value of a flag that is written as `flag=value`.
[[nodiscard]] std::string value_of_flag(const Command& command, const std::string& flag);
/// As a regular expression that matches it.
[[nodiscard]] std::string escaped(std::string_view name);
[[nodiscard]] bool is_tool(const Command& command, std::string_view tool);

}  // namespace benchpair::frameworks
