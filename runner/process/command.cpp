#include "runner/process/command.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "common/support/inert.hpp"

namespace benchpair::process {

std::string variable_of(const Command& command, const std::string& name) {
  const Environment& holder =
      command.environment.contains(name) ? command.environment : inherited_environment();
  return holder.contains(name) ? holder.at(name) : "";
}

bool is_interpreter(const fs::path& program) {
  const std::string name = program.filename();
  const std::string stem = name.substr(0, name.find_last_not_of("0123456789.") + 1);
  return std::ranges::count(
             split("node deno bun python pypy pytest ruby perl php java julia Rscript"), stem) > 0;
}

std::optional<fs::path> find_program(const Command& command) {
  const std::string& name = command.words.at(0);
  if (contains(name, "/")) return fs::absolute(command.directory / name);
  for (const auto& folder : split(variable_of(command, "PATH"), ":")) {
    const fs::path candidate = command.directory / folder / name;
    if (access(candidate.c_str(), X_OK) == 0 && !fs::is_directory(candidate))
      return fs::absolute(candidate);
  }
  return std::nullopt;
}

void prepend_to(Command& command, const std::string& variable, const std::string& item,
                char separator) {
  const std::string rest = variable_of(command, variable);
  command.environment[variable] = rest.empty() ? item : item + separator + rest;
}

Strings helper_words(std::string_view name, const Strings& arguments) {
  Strings words{fs::read_symlink("/proc/self/exe"), fmt::format("{}{}", kHelperMark, name)};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

Launch launch_of(const Command& command) {
  // An empty program fails to start with ENOENT, as a missing one should.
  Launch launch{.program = find_program(command).value_or(""),
                .directory = fs::absolute(command.directory),
                .arguments = command.words,
                .file_log = command.file_log,
                .runs = command.runs};
  const auto add = [&](const Environment::value_type& variable) {
    launch.environment.push_back(variable.first + '=' + variable.second);
  };
  for (const auto& variable : inherited_environment()) {
    if (!command.environment.contains(variable.first)) add(variable);
  }
  for (const auto& variable : command.environment) add(variable);
  return launch;
}

std::string Outcome::describe() const {
  if (flooded)
    return fmt::format("printed more than {} MiB and was killed", kLargestFile / kMebibyte);
  switch (exit.ending) {
    case Ending::kExited:
      return fmt::format("exited with code {}", exit.code);
    case Ending::kSignalled:
      return fmt::format("crashed with signal {} ({})", exit.code, strsignal(exit.code));
    case Ending::kTimedOut:
      return fmt::format(
          "timed out after {:.1f} s and was killed; if it needs longer, raise --timeout",
          milliseconds(exit.ended - exit.started) / 1000);
    case Ending::kCancelled:
      return "was ended";
    case Ending::kNotStarted:
      break;
  }
  return fmt::format("could not start: {}",
                     exit.code == ENOENT ? "command not found" : std::strerror(exit.code));
}

std::string Outcome::last_words() const {
  constexpr std::size_t kLines = 15;
  constexpr std::size_t kBytes = 2000;
  // Maven leaves only codes for colours there.
  const bool has_errors = !trim(replace_all(errors, "\x1b[0m", "")).empty();
  const std::string_view all = trim(has_errors ? errors : output);
  const std::string shown = censored(all.substr(all.size() - std::min(all.size(), 8 * kBytes)));
  const std::string_view text = shown;
  if (text.empty()) return "";
  const auto lines = split_lines(text.substr(text.size() - std::min(text.size(), kBytes)));
  std::string words = fmt::format("\nthe end of its standard {}:", has_errors ? "error" : "output");
  for (std::size_t i = lines.size() - std::min(lines.size(), kLines); i < lines.size(); ++i)
    words += fmt::format("\n| {}", lines[i]);
  return words;
}

}  // namespace benchpair::process
