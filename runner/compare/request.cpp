#include "runner/compare/request.hpp"

#include "common/support/inert.hpp"
#include "common/support/log.hpp"
#include "runner/compare/provenance.hpp"
#include "runner/compare/secrets.hpp"

namespace benchpair {
namespace {

Overrides overrides_of(const cli::Arguments& arguments, Overrides overrides) {
  for (const auto& key : suite_keys()) {
    if (key.flag.group == FlagGroup::kNone || !arguments.has(key.flag_name())) continue;
    Strings& values = overrides[key.name] = {arguments.text(key.name)};
    if (key.flag.arity == Arity::kNegated) values = {"false"};
    if (key.flag.arity == Arity::kEach) values = arguments.all(key.name);
    if (key.flag.arity == Arity::kCommas) values = split(arguments.text(key.name), ", ");
  }
  return overrides;
}

/// As in `bench-run gzip big.txt small.txt`, where the shell has made three commands of one.
void refuse_unquoted(const Strings& commands) {
  if (commands.size() <= 2) return;
  for (const auto& command : commands) {
    const bool is_one_word =
        split(command).size() == 1 && command.find_first_of("{=") == std::string::npos;
    const bool is_built_later =
        command.starts_with("./") || (contains(command, "/") && !fs::exists(command));
    const auto program =
        is_one_word && !is_built_later ? process::find_program({.words = {command}}) : std::nullopt;
    if (!is_one_word || is_built_later || (program && access(program->c_str(), X_OK) == 0))
      continue;
    throw InputError(
        "{} is no command; put each command in quotes, as in bench-run 'gzip -1 file' 'gzip -9 "
        "file'",
        quote(command));
  }
}

fs::path find_suite(const cli::Arguments& arguments, const fs::path& head) {
  if (arguments.has("suite")) return arguments.required("suite");
  for (const fs::path& path : {fs::path("bench.toml"), head / "bench.toml"}) {
    if (fs::exists(path)) return path;
  }
  throw InputError(
      "nothing to measure: give a command, or write a bench.toml with `bench-run init`; see "
      "bench-run --help");
}

}  // namespace

std::vector<cli::Flag> flags_of_keys(FlagGroup group) {
  std::vector<cli::Flag> flags;
  for (const auto& key : suite_keys()) {
    if (key.flag.group == group) flags.push_back({key.flag_name(), key.flag.value, key.flag.help});
  }
  return flags;
}

std::vector<cli::Flag> side_flags() {
  return cli::joined(
      {{{"baseline", "REV", "The base: a git revision"},
        {"base-directory", "DIR", "The base: a folder"},
        {"head-directory", "DIR", "The head, with its uncommitted changes (default: here)"},
        {"package-directory", "DIR", "Another name for --head-directory"}},
       flags_of_keys(FlagGroup::kBuilding)});
}

std::vector<cli::Flag> suite_flags() {
  return cli::joined({{{"suite", "FILE", "The suite (default: bench.toml)"},
                       {"scenario", "NAME", "Run only this scenario; may be repeated"}},
                      flags_of_keys(FlagGroup::kSuite)});
}

Request::Request(const cli::Arguments& arguments, const fs::path& output, Overrides defaults) {
  const Strings& commands = arguments.operands();
  Secrets& secrets = known_secrets();
  for (const auto& command : commands) secrets.learn_command(command);
  const Overrides overrides = overrides_of(arguments, std::move(defaults));
  for (const char* key : {"install", "build", "setup", "prepare", "cleanup", "service"}) {
    for (const auto& step : overrides.contains(key) ? overrides.at(key) : Strings())
      secrets.learn_command(step);
  }
  refuse_unquoted(commands);
  const bool has_suite = commands.empty() && !arguments.has("files");
  if (!has_suite)
    arguments.forbid({"suite", "scenario"}, "cannot be combined with a command or with --files");
  if (arguments.has("baseline"))
    arguments.forbid({"base-directory"}, "cannot be combined with --baseline");
  const fs::path head = arguments.text("head-directory", arguments.text("package-directory", "."));
  if (has_suite) sources_.suite = find_suite(arguments, head);
  suite_ =
      has_suite ? read_suite(sources_.suite, overrides) : suite_of_commands(commands, overrides);
  secrets.learn_suite(suite_);
  for (const auto& warning : suite_.warnings) log::warning(warning);
  select_scenarios(suite_, arguments.all("scenario"));
  find_sources(arguments, head, output);
}

void Request::find_sources(const cli::Arguments& arguments, const fs::path& head,
                           const fs::path& output) {
  const auto kept = [&](const char* part) {
    return arguments.has("keep") ? fs::path(arguments.text("keep")) / part : fs::path();
  };
  const auto snapshot = [&](const fs::path& folder, const fs::path& other_side) {
    // What this very run writes is no change to the code.
    std::vector<fs::path> left_out;
    for (const fs::path& path : {output, other_side, kept("base"), kept("head"), kept("data"),
                                 fs::path("reports/benchmarks"), cache_folder(),
                                 fs::path("/dev/stdout"), fs::path("/dev/stderr")}) {
      std::error_code no_such_path;
      if (!path.empty()) left_out.push_back(fs::weakly_canonical(fs::absolute(path), no_such_path));
    }
    for (const auto& path : suite_.share)
      left_out.push_back(fs::weakly_canonical(fs::absolute(folder)) / path);
    std::erase(left_out, fs::path());
    return Source::of_folder(folder, scratch_.path(), left_out);
  };
  sources_.head = snapshot(head, arguments.text("base-directory"));
  if (arguments.has("baseline"))
    sources_.base =
        sources_.head.at_revision(true_baseline(sources_.head, arguments.required("baseline")));
  if (!arguments.has("base-directory")) return;
  Source& base = sources_.base.emplace(snapshot(arguments.required("base-directory"), head));
  if (base.prefix() == sources_.head.prefix()) return;
  base.narrow_to_folder();
  sources_.head.narrow_to_folder();
}

}  // namespace benchpair
