#include "runner/layouts/link_tracer.hpp"

#include <sys/ptrace.h>

#include "runner/layouts/linkers.hpp"
#include "runner/layouts/machine_code.hpp"
#include "runner/process/traced_command.hpp"

namespace benchpair {
namespace {

/// Unlike `split`, it keeps an empty word.
Strings words_in(const fs::path& file) {
  Strings words(1);
  for (const char next : read_file(file)) {
    if (next == '\0') {
      words.emplace_back();
    } else {
      words.back() += next;
    }
  }
  words.pop_back();
  return words;
}

/// Nothing unless the process, which has just begun, is a linker.
std::optional<process::Command> link_of(pid_t pid) {
  const fs::path about = fmt::format("/proc/{}", pid);
  try {
    const fs::path program = fs::read_symlink(about / "exe");
    if (!is_linker(program)) return std::nullopt;
    process::Command link{.words = words_in(about / "cmdline"),
                          .directory = fs::read_symlink(about / "cwd")};
    for (const auto& variable : words_in(about / "environ")) {
      const auto equals = variable.find('=');
      link.environment[variable.substr(0, equals)] = variable.substr(equals + 1);
    }
    // lld tells by its name what kind of linker it is.
    const auto named = process::find_program(link);
    std::error_code absent;
    link.words.front() = named && fs::equivalent(*named, program, absent) ? *named : program;
    return expanded(std::move(link));
  } catch (const std::exception&) {
    // It was killed, or it is no linker that we can repeat. The build goes on without us.
    return std::nullopt;
  }
}

void repeat_if_wanted(const process::Command& link, const fs::path& wanted, const Strings& shifts) {
  const auto fingerprint = fingerprint_of(output_of(link));
  if (!fingerprint || !fs::exists(wanted / fingerprint->code)) return;
  const fs::path folder = wanted / fingerprint->code / fingerprint->whole;
  if (!fs::create_directory(folder)) return;
  try {
    for (std::size_t i = 0; i < shifts.size(); ++i)
      link_shifted(link, parse_unsigned(shifts[i]).value_or(0), folder / std::to_string(i + 1));
  } catch (const std::exception& error) {
    write_file(folder / "error", error.what());
  }
}

}  // namespace

Strings link_tracer_words(const fs::path& folder, std::span<const std::size_t> shifts) {
  Strings numbers;
  for (const std::size_t shift : shifts) numbers.push_back(std::to_string(shift));
  return process::helper_words(kLinkTracer, {folder, join(numbers, ",")});
}

void trace_links(const Strings& arguments) {
  const Strings shifts = split(arguments.at(1), ",");
  const process::TracedCommand build({arguments.begin() + 2, arguments.end()});
  std::map<pid_t, std::optional<process::Command>> links;
  while (true) {
    const process::TraceStop stop = build.next();
    if (stop.kind() == process::TraceStop::Kind::kExec)
      links[stop.thread()] = link_of(stop.thread());
    if (stop.kind() == process::TraceStop::Kind::kExit) {
      if (const auto& link = links[stop.thread()])
        repeat_if_wanted(*link, arguments.front(), shifts);
      links.erase(stop.thread());
    }
    stop.resume();
  }
}

}  // namespace benchpair
