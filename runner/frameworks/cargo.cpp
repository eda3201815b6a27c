#include "runner/frameworks/cargo.hpp"

#include <algorithm>

#include "common/json/writer.hpp"
#include "runner/frameworks/flags.hpp"

namespace benchpair::frameworks {
namespace {

/// Has cargo hand each executable to a script of ours in place of running it.
std::map<std::string, Command> starts_by_cargo(const Context& context, const Command& command) {
  const fs::path folder = context.scratch / "starts";
  write_file(folder / "keep",
             "kept=$(mktemp -d \"$(dirname \"$0\")/XXXXXX\") && cat /proc/$$/environ "
             ">\"$kept/variables\" &&\n"
             "printf '%s\\0' \"$(pwd)\" \"$@\" >\"$kept/call\"\n");
  json::Writer runner;
  runner.value(Strings{"sh", folder / "keep"});
  Command capture = command;
  capture.words.insert(
      std::ranges::find(capture.words, "--"),
      {"--config", fmt::format("target.'cfg(all())'.runner={}", trim(runner.line()))});
  // A runner that the project sets for its target comes before ours, and must not run them all.
  if (std::ranges::count(capture.words, "--") == 0) capture.words.emplace_back("--");
  capture.words.emplace_back("--list");
  const auto began = Clock::now();
  std::ignore = process::run(capture);
  context.build_seconds += seconds_since(began);

  std::map<std::string, Command> starts;
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (!entry.is_directory()) continue;
    Command start = command;
    start.words = split(read_file(entry.path() / "call"), {"\0", 1});
    start.directory = start.words.at(0);
    start.words.erase(start.words.begin());
    std::erase(start.words, "--list");
    for (const auto& variable : split(read_file(entry.path() / "variables"), {"\0", 1})) {
      const auto equals = variable.find('=');
      start.environment[variable.substr(0, equals)] = variable.substr(equals + 1);
    }
    starts[fs::weakly_canonical(start.directory / start.words.at(0))] = start;
  }
  return starts;
}

}  // namespace

std::vector<BenchTarget> bench_targets(const Context& context, const Command& command,
                                       std::string_view mark) {
  if (!is_tool(command, "cargo")) return {{"", command}};
  Command build = command;
  build.words.erase(std::ranges::find(build.words, "--"), build.words.end());
  const std::string messages =
      context.compile(with(build, {"--no-run", "--message-format=json-render-diagnostics"}));
  const auto starts = starts_by_cargo(context, command);

  std::vector<BenchTarget> targets;
  for (const auto line : split_lines(messages)) {
    const auto document = json::Document::try_object(line, "cargo");
    if (!document || !document->root().has("executable")) continue;
    const json::Node message = document->root();
    const bool is_run = message["profile"]["test"].boolean() ||
                        message["target"]["kind"].texts() == Strings{"bench"};
    if (!is_run || !contains(read_file(message["executable"].text(), SIZE_MAX), mark)) continue;
    const auto start = starts.find(fs::weakly_canonical(message["executable"].text()));
    if (start == starts.end())
      throw SideFailure(context.side,
                        "has a cargo that does not tell how it starts a benchmark: it is older "
                        "than 1.63, or the project "
                        "sets a `runner`. Name the bench executable as the command");
    const fs::path place =
        start->second.directory.lexically_relative(context.launcher.folders().sides[context.side]);
    BenchTarget& target = targets.emplace_back(
        BenchTarget{(place / message["target"]["name"].text()).lexically_normal(), start->second});
    target.command.environment["PWD"] = target.command.directory;
  }
  std::ranges::sort(targets, {}, &BenchTarget::name);
  return targets;
}

Strings names_listed(const std::string& output) {
  Strings names;
  for (const auto& line : split(output, "\n")) {
    if (line.ends_with(": bench") || line.ends_with(": benchmark"))
      names.push_back(line.substr(0, line.rfind(':')));
  }
  return names;
}

void remove_filters(Command& command, std::string_view with_values) {
  const Strings flags = split(with_values);
  Strings& words = command.words;
  std::erase(words, "--exact");
  // What stands before the last executable that is named belongs to a wrapper, as in `taskset 1
  // ./bench`.
  for (std::size_t i = words.size(); i-- > 1;) {
    if (words[i].starts_with('-') || std::ranges::count(flags, words[i - 1]) > 0) continue;
    std::error_code too_long;
    if (fs::is_regular_file(command.directory / words[i], too_long)) return;
    words.erase(words.begin() + static_cast<std::ptrdiff_t>(i));
  }
}

}  // namespace benchpair::frameworks
