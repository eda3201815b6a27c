#include "common/suite/words.hpp"
#include "packaging/manuals.hpp"

namespace benchpair::manuals {
namespace {

/// The words that may follow the flag; none when it takes a file or free text.
std::string choices_of(const cli::Flag& flag) {
  Strings choices = split(flag.value, "|");
  std::erase_if(choices, [](const std::string& word) { return word != lowercase(word); });
  return join(choices, " ");
}

/// "corpus compare" for "bench-run corpus compare".
std::string subcommand_of(const cli::Command& command) {
  const Strings words = split(command.name);
  return join(std::span(words).subspan(1), " ");
}

/// The words that may come next, by the subcommand's words so far.
std::map<std::string, std::string> next_words(const Program& program) {
  std::map<std::string, std::string> next;
  for (const auto& command : program) {
    std::string before;
    for (const auto& word : split(subcommand_of(command))) {
      if (!contains(next[before], word)) next[before] += word + ' ';
      before += (before.empty() ? "" : " ") + word;
    }
  }
  return next;
}

/// The bare program's pattern matches every line, so it must come last.
Program subcommands_first(const Program& program) {
  return {program.rbegin(), program.rend()};
}

}  // namespace

std::string bash_completion(const Program& program) {
  std::string text = fmt::format(
      "_{}() {{\n  local typed=${{COMP_WORDS[COMP_CWORD]}} words=\n  case "
      "\"${{COMP_WORDS[*]:1:COMP_CWORD-1}}\" in\n",
      replace_all(program.front().name, "-", "_"));
  for (const auto& [before, words] : next_words(program))
    text += fmt::format("    '{}') words='{}' ;;\n", before, words);
  text += "  esac\n  case \"${COMP_WORDS[*]:1}\" in\n";
  for (const auto& command : subcommands_first(program)) {
    std::string flags = "--help --version";
    std::string values;
    for (const auto& flag : command.flags) {
      flags += " --" + flag.name;
      if (!choices_of(flag).empty())
        values += fmt::format("      [[ ${{COMP_WORDS[COMP_CWORD-1]}} == --{} ]] && words='{}'\n",
                              flag.name, choices_of(flag));
    }
    text += fmt::format("    '{}'*)\n{}      [[ $typed == -* ]] && words='{}' ;;\n",
                        subcommand_of(command), values, flags);
  }
  return text + fmt::format(
                    "  esac\n  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- "
                    "\"$typed\")\n}}\ncomplete -o default -F _{} {}\n",
                    replace_all(program.front().name, "-", "_"), program.front().name);
}

std::string zsh_completion(const Program& program) {
  std::string text =
      fmt::format("#compdef {}\ncase \"${{words[2,CURRENT-1]}}\" in\n", program.front().name);
  for (const auto& [before, words] : next_words(program))
    text += fmt::format("  '{}') compadd {} ;;\n", before, words);
  text += "esac\ncase \"${words[2,-1]}\" in\n";
  for (const auto& command : subcommands_first(program)) {
    text +=
        fmt::format("  '{}'*) _arguments --help --version '*:file:_files'", subcommand_of(command));
    for (const auto& flag : command.flags) {
      const std::string value =
          choices_of(flag).empty() ? ":value:_files" : ":value:(" + choices_of(flag) + ")";
      text += " \\\n    " +
              shell_word(fmt::format("*--{}[{}]{}", flag.name, replace_all(flag.help, "]", "\\]"),
                                     flag.value.empty() ? "" : value));
    }
    text += " ;;\n";
  }
  return text + "esac\n";
}

std::string fish_completion(const Program& program) {
  const std::string start = "complete -c " + program.front().name;
  const auto next = next_words(program);
  std::string text = start + " -l help\n" + start + " -l version\n";
  for (const auto& [before, words] : next) {
    text +=
        fmt::format("{} -n '{}' -a '{}'\n", start,
                    before.empty() ? "__fish_is_first_arg" : "__fish_prev_arg_in " + before, words);
  }
  for (const auto& command : program) {
    std::string condition =
        next.empty() ? "" : " -n 'not __fish_seen_subcommand_from " + next.begin()->second + "'";
    if (&command != &program.front())
      condition = " -n '__fish_seen_subcommand_from " + split(command.name).back() + "'";
    for (const auto& flag : command.flags) {
      const std::string value =
          choices_of(flag).empty() ? " -r" : " -x -a '" + choices_of(flag) + "'";
      text += fmt::format("{}{} -l {}{} -d {}\n", start, condition, flag.name,
                          flag.value.empty() ? "" : value, shell_word(flag.help));
    }
  }
  return text;
}

}  // namespace benchpair::manuals
