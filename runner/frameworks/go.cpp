#include <algorithm>

#include "common/support/inert.hpp"
#include "runner/frameworks/framework.hpp"

namespace benchpair::frameworks {
namespace {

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
  // A level may be empty, as in "BenchmarkRoute//users".
  Strings levels(1);
  for (const char next : benchmark.substr(benchmark.find(".Benchmark") + 1)) {
    if (next == '/') {
      levels.emplace_back();
    } else {
      levels.back() += next;
    }
  }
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

/// One that only runs others has no reading of its own.
void require_readings(const Context& context, const formats::Results& results,
                      const Listing& listing) {
  if (!results.failure().empty()) throw SideFailure(context.side, "benchmark " + results.failure());
  const auto& names = results.announced();
  for (const auto& name : names) {
    const auto child = names.lower_bound(name + '/');
    const auto with_suffix = listing.calls.lower_bound(name + '-');
    if (listing.calls.contains(name) || results.skipped().contains(name) ||
        (child != names.end() && child->starts_with(name + '/')) ||
        (with_suffix != listing.calls.end() && with_suffix->first.starts_with(name + '-')))
      continue;
    throw SideFailure(context.side, fmt::format("benchmark {} ran, but gave no reading that can be "
                                                "read; does it print without ending its line?",
                                                quote(name)));
  }
}

}  // namespace

Listing list_go(const Context& context, Command command) {
  Listing listing;
  for (Command binary : go_binaries(context, std::move(command))) {
    for (const char* flag :
         {"-test.run=^$", "-test.bench=.", "-test.benchtime=20ms", "-test.benchmem"})
      add_default(binary, {flag});
    Call call;
    if (!value_of_flag(binary, "-test.benchtime").ends_with('x'))
      call.counted = [](std::uint64_t count) {
        return Strings{fmt::format("-test.benchtime={}x", count)};
      };
    // Sub-benchmarks show only when they run.
    const auto results =
        formats::read_go(context.run(with(binary, {"-test.benchtime=1x", "-test.v"})), "go test");
    for (const auto& observed : results.series()) {
      call.command = with(binary, {"-test.v=false", go_filter(observed.benchmark)});
      listing.calls[observed.benchmark] = call;
    }
    require_readings(context, results, listing);
    listing.skipped.insert(listing.skipped.end(), results.skipped().begin(),
                           results.skipped().end());
  }
  return listing;
}

formats::Results read_go(const Context& /*context*/, const std::string& output) {
  return formats::read_go(output, "its output");
}

}  // namespace benchpair::frameworks
