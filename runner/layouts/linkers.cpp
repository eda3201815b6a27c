#include "runner/layouts/linkers.hpp"

#include <algorithm>

#include "common/suite/words.hpp"
#include "common/support/error.hpp"
#include "runner/process/run.hpp"

namespace benchpair {
namespace {

using process::Command;

constexpr std::size_t kLineBytes = 64;

bool is_go_linker(const fs::path& program) {
  return program.filename() == "link" && contains(program.string(), "/tool/linux_");
}

void run_tool(Command command, Strings words) {
  command.words = std::move(words);
  const auto outcome = process::run(command);
  if (outcome.succeeded()) return;
  const auto lines = split_lines(trim(outcome.errors));
  throw RunError("{} {}{}{}", fs::path(command.words.front()).filename().string(),
                 outcome.describe(), lines.empty() ? "" : ": ", lines.empty() ? "" : lines.front());
}

/// The value of the flag's last use; the end of the words if there is none.
auto value_after(auto& words, std::string_view flag) {
  const auto found = std::find(words.rbegin(), words.rend(), flag);
  return found == words.rend() ? words.end() : found.base();
}

/// Whatever follows it starts `bytes` into a cache line. `.text.unlikely` comes first in a binary.
std::string assemble_padding(const Command& link, std::size_t bytes, const std::string& object) {
  std::string source = ".section .note.GNU-stack,\"\",%progbits\n";
  for (const char* section : {".text.unlikely", ".text.padding"}) {
    // "R" keeps it from --gc-sections.
    source += fmt::format(".section {},\"axR\",%progbits\n.balign {}\n.skip {}, 0xcc\n", section,
                          kLineBytes, bytes);
  }
  write_file(object + ".s", source);
  // A compiler that brings its own linker, as conda's does, has the assembler beside it.
  const fs::path program = link.words.front();
  const std::string name = program.filename();
  const fs::path beside = program.parent_path() / (name.substr(0, name.rfind("ld")) + "as");
  run_tool(link, {fs::exists(beside) ? beside.string() : "as", "-o", object, object + ".s"});
  return object;
}

/// Each input gets padding of its own, or one that is aligned to a whole line would hold all that
/// follow in place.
Strings padded_gnu(const Command& link, std::size_t shift, const std::string& output) {
  const std::string first = assemble_padding(link, shift, output + "-first.o");
  const std::string later =
      assemble_padding(link, kLineBytes + shift % kLineBytes, output + "-later.o");
  Strings words;
  bool has_input = false;
  for (const auto& word : link.words) {
    const std::string ending = fs::path(word).extension();
    const bool is_input =
        !word.starts_with('-') && !words.empty() && words.back() != "-o" &&
        (ending == ".o" || ending == ".a" || ending == ".rlib" || ending == ".lo");
    if (is_input || (has_input && word.starts_with("-l")))
      words.push_back(std::exchange(has_input, true) ? later : first);
    words.push_back(word);
  }
  return words;
}

/// Go's linker takes packages alone, and drops what nothing calls. So the padding is a function at
/// the end of the runtime, which comes before all other code, and is made the program's entry.
Strings padded_go(const Command& link, std::size_t shift, const std::string& output) {
  constexpr std::string_view kRuntime = "packagefile runtime=";
  const fs::path tools = fs::path(link.words.front()).parent_path();
  const std::string processor = split(tools.filename().string(), "_").back();
  std::string source =
      fmt::format("TEXT benchpair_padding(SB),516,$0\nJMP _rt0_{}_linux(SB)\n", processor);
  for (std::size_t bytes = 0; bytes < shift; bytes += processor == "amd64" ? 2U : 4U)
    source += "WORD $0\n";
  write_file(output + ".s", source);
  run_tool(link, {tools / "asm", "-p", "runtime", "-o", output + ".o", output + ".s"});
  std::string object = read_file(output + ".o");
  object = fmt::format("{:16}{:<12}{:<6}{:<6}{:<8}{:<10}`\n{}{}", "padding.o", 0, 0, 0, 644,
                       object.size(), object, object.size() % 2 == 1 ? "\n" : "");

  Strings words = link.words;
  const auto packages = value_after(words, "-importcfg");
  if (packages == words.end()) throw RunError("Go's linker was given no -importcfg");
  Strings lines = split(read_file(link.directory / *packages), "\n");
  for (auto& line : lines) {
    if (!line.starts_with(kRuntime)) continue;
    write_file(output + ".a", read_file(line.substr(kRuntime.size())) + object);
    line = fmt::format("{}{}.a", kRuntime, output);
  }
  write_file(*packages = output + ".packages", join(lines, "\n"));
  words.insert(words.begin() + 1, {"-E", "benchpair_padding"});
  return words;
}

}  // namespace

bool is_linker(const fs::path& program) {
  // As in "x86_64-linux-gnu-ld.bfd" and "rust-lld".
  const Strings parts = split(program.filename().string(), "-.");
  const auto names_one = [](const std::string& part) {
    return part == "ld" || part == "lld" || part == "mold";
  };
  return is_go_linker(program) ||
         (std::ranges::any_of(parts, names_one) && std::ranges::count(parts, "so") == 0);
}

Command expanded(Command link) {
  for (auto& word : std::exchange(link.words, {})) {
    const bool names_file = word.starts_with('@') && fs::exists(link.directory / word.substr(1));
    const Strings more =
        names_file ? split_words(read_file(link.directory / word.substr(1))) : Strings{word};
    link.words.insert(link.words.end(), more.begin(), more.end());
  }
  return link;
}

fs::path output_of(const Command& link) {
  const auto output = value_after(link.words, "-o");
  return link.directory / (output == link.words.end() ? "a.out" : *output);
}

void link_shifted(Command link, std::size_t shift, const fs::path& output) {
  if (value_after(link.words, "-o") == link.words.end())
    link.words.insert(link.words.end(), {"-o", ""});
  *value_after(link.words, "-o") = output;
  run_tool(link, (is_go_linker(link.words.front()) ? padded_go : padded_gnu)(link, shift, output));
}

}  // namespace benchpair
