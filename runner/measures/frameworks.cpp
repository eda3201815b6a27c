#include "runner/measures/frameworks.hpp"

#include <algorithm>

#include "runner/measures/embedded.hpp"

namespace benchpair {
namespace {

using process::Command;

struct Context {
  const Launcher& launcher;
  Side side;
  fs::path scratch;
  std::string results;

  /// Unpinned and without a timeout, like a build.
  // NOLINTNEXTLINE(modernize-use-nodiscard): some commands are run for their effect.
  std::string compile(const Command& command) const {
    const auto outcome = process::run(command);
    launcher.require_success(side, command, outcome);
    return outcome.output;
  }
};

Command with(Command command, const Strings& words) {
  command.words.insert(command.words.end(), words.begin(), words.end());
  return command;
}

/// Adds the words, unless the user set the flag that they start with, under that name or `alias`.
void add_default(Command& command, const Strings& words, const std::string& alias = "") {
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

/// `go test` compiles each package and hands the binary to our script, which keeps it. That way go
/// itself sorts the user's build flags from the test flags.
std::vector<Command> go_binaries(const Context& context, Command command) {
  if (!is_tool(command, "go")) return {command};
  const fs::path script = context.scratch / "keep";
  write_file(
      script,
      "kept=$(mktemp -d \"$(dirname \"$0\")/XXXXXX\") && cp \"$1\" \"$kept/test\" && shift &&\n"
      "printf '%s\\0' \"$PWD\" \"$@\" >\"$kept/call\"\n");
  Command capture = command;
  capture.words.insert(std::ranges::find(capture.words, "-args"),
                       {"-count=1", "-exec=sh " + shell_word(script.string())});
  context.compile(capture);
  std::vector<Command> binaries;
  for (const auto& entry : fs::directory_iterator(context.scratch)) {
    if (!entry.is_directory()) continue;
    command.words = split(read_file(entry.path() / "call"), {"\0", 1});
    command.directory = command.environment["PWD"] =
        std::exchange(command.words.front(), entry.path() / "test");
    binaries.push_back(command);
  }
  return binaries;
}

std::string go_filter(const std::string& benchmark) {
  Strings levels = split(benchmark.substr(benchmark.find(".Benchmark") + 1), "/");
  for (auto& level : levels) {
    // A last "-4" may be GOMAXPROCS or a part of the name.
    const auto dash = level.rfind('-');
    const bool has_suffix = &level == &levels.back() && dash != std::string::npos &&
                            parse_unsigned(level.substr(dash + 1));
    level = has_suffix
                ? fmt::format("^{}({})?$", escaped(level.substr(0, dash)), level.substr(dash))
                : "^" + escaped(level) + "$";
  }
  return "-test.bench=" + join(levels, "/");
}

Listing list_go(const Context& context, const Command& command) {
  Listing listing;
  for (Command binary : go_binaries(context, command)) {
    for (const char* flag :
         {"-test.run=^$", "-test.bench=.", "-test.benchtime=50ms", "-test.benchmem"})
      add_default(binary, {flag});
    // Sub-benchmarks show only when they run.
    const auto once =
        context.launcher.run(context.side, with(binary, {"-test.benchtime=1x", "-test.v"}));
    const auto results = formats::read_go(once.output, "go test");
    for (const auto& observed : results.series())
      listing.commands[observed.benchmark] = with(binary, {go_filter(observed.benchmark)});
    listing.skipped.insert(listing.skipped.end(), results.skipped().begin(),
                           results.skipped().end());
  }
  return listing;
}

Listing list_google_benchmark(const Context& context, Command command) {
  add_default(command, {"--benchmark_min_time=0.05"});
  Listing listing;
  for (const auto& name :
       split(context.launcher.run(context.side, with(command, {"--benchmark_list_tests=true"}))
                 .output,
             "\r\n")) {
    listing.commands[name] =
        with(command, {"--benchmark_filter=^" + escaped(name) + "$",
                       "--benchmark_out=" + context.results, "--benchmark_out_format=json"});
  }
  return listing;
}

Listing list_pytest(const Context& context, Command command) {
  write_file(context.scratch / "benchpair_pytest.py", embedded::pytest_plugin());
  const auto& inherited = process::inherited_environment();
  const auto& holder = command.environment.contains("PYTHONPATH") ? command.environment : inherited;
  command.environment["PYTHONPATH"] =
      (holder.contains("PYTHONPATH") ? holder.at("PYTHONPATH") + ":" : "") +
      context.scratch.string();
  add_default(command, {"--benchmark-max-time=0.1"});
  command = with(command, {"-p", "benchpair_pytest", "--benchmark-json=" + context.results});
  Command once = with(command, {"--benchmark-disable"});
  const fs::path names = once.environment["BENCHPAIR_LIST"] = context.scratch / "names";
  write_file(names, "");
  context.launcher.run(context.side, once);
  Listing listing;
  for (const auto& line : split(read_file(names), "\n")) {
    const std::string name = command.environment["BENCHPAIR_ONLY"] = line.substr(1);
    if (line.starts_with('+')) listing.commands[name] = command;
    if (line.starts_with('-')) listing.skipped.push_back(name);
  }
  return listing;
}

/// The bench executables that cargo builds, each with the user's own arguments.
std::vector<Command> cargo_binaries(const Context& context, Command command,
                                    bool& takes_fractions) {
  if (!is_tool(command, "cargo")) return {command};
  const auto separator = std::ranges::find(command.words, "--");
  const Strings own(separator + (separator == command.words.end() ? 0 : 1), command.words.end());
  command.words.erase(separator, command.words.end());
  std::vector<Command> binaries;
  const std::string messages =
      context.compile(with(command, {"--no-run", "--message-format=json-render-diagnostics"}));
  for (const auto line : split_lines(messages)) {
    const auto document = json::Document::try_object(line, "cargo");
    if (!document || !document->root().has("target")) continue;
    const json::Node message = document->root();
    const std::string package = message["package_id"].text();
    if (message["target"]["name"].text() == "criterion") {
      takes_fractions =
          std::ranges::none_of(Strings{" 0.3.", "@0.3.", " 0.4.", "@0.4."},
                               [&](const std::string& old) { return contains(package, old); });
    }
    if (!message.has("executable") || message["target"]["kind"].texts() != Strings{"bench"})
      continue;
    command.words = {message["executable"].text()};
    command.directory = command.environment["PWD"] =
        fs::path(message["manifest_path"].text()).parent_path();
    binaries.push_back(with(command, own));
  }
  return binaries;
}

Listing list_criterion(const Context& context, const Command& command) {
  Listing listing;
  bool takes_fractions = false;
  for (Command binary : cargo_binaries(context, command, takes_fractions)) {
    binary.environment["CRITERION_HOME"] = context.results;
    add_default(binary, {"--bench"});
    const std::string names = context.launcher.run(context.side, with(binary, {"--list"})).output;
    // Criterion takes one filter, and the user's has done its work in the listing.
    if (!binary.words[1].starts_with('-')) binary.words.erase(binary.words.begin() + 1);
    add_default(binary, {"--noplot"}, "-n");
    add_default(binary, {"--warm-up-time", takes_fractions ? "0.1" : "1"});
    add_default(binary, {"--measurement-time", takes_fractions ? "0.2" : "1"});
    add_default(binary, {"--sample-size", "10"});
    add_default(binary, {"--nresamples", "1001"});
    for (const auto& line : split(names, "\n")) {
      if (!line.ends_with(": bench") && !line.ends_with(": benchmark")) continue;
      const std::string name = line.substr(0, line.rfind(':'));
      listing.commands[name] = with(binary, {"^" + escaped(name) + "$"});
    }
  }
  return listing;
}

Listing list_jmh(const Context& context, Command command) {
  const Strings lines =
      split(context.launcher.run(context.side, with(command, {"-l"})).output, "\r\n");
  for (const char* setting : {"-f 1", "-wi 3", "-w 300ms", "-i 3", "-r 200ms", "-foe true"})
    add_default(command, split(setting));
  Listing listing;
  bool listed = false;
  for (const auto& line : lines) {
    // A second pattern would add to the user's, so all the others are excluded instead.
    if (listed)
      listing.commands[line] = with(
          command, {"-rf", "json", "-rff", context.results, "-e", "^(?!" + escaped(line) + "$).*"});
    listed |= line.starts_with("Benchmarks:");
  }
  return listing;
}

/// A pyperf script has no filter, so it runs as a whole.
Listing list_pyperf(const Context& context, Command command) {
  add_default(command, {"--processes=1"}, "-p");
  add_default(command, {"--values=3"}, "-n");
  add_default(command, {"--warmups=1"}, "-w");
  add_default(command, {"--min-time=0.02"});
  return {.commands = {
              {"pyperf", with(command, {"--quiet", "--copy-env", "--output=" + context.results})}}};
}

}  // namespace

Listing list_benchmarks(const Launcher& launcher, Side side, const fs::path& scratch,
                        const fs::path& results) {
  fs::create_directories(scratch);
  const Context context{launcher, side, scratch, results};
  const Command command = launcher.command(side);
  switch (launcher.spec().measure) {
    case Measure::kGo:
      return list_go(context, command);
    case Measure::kGoogleBenchmark:
      return list_google_benchmark(context, command);
    case Measure::kPytestBenchmark:
      return list_pytest(context, command);
    case Measure::kCriterion:
      return list_criterion(context, command);
    case Measure::kJmh:
      return list_jmh(context, command);
    default:
      return list_pyperf(context, command);
  }
}

}  // namespace benchpair
