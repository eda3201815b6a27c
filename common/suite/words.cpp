#include "common/suite/words.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "common/support/error.hpp"
#include "common/support/inert.hpp"

namespace benchpair {
namespace {

constexpr std::string_view kBlanks = " \t\r\n";

[[noreturn]] void refuse_without_shell(std::string_view spelling) {
  throw InputError("{} needs a shell: add --shell, or shell = true in the suite", quote(spelling));
}

void refuse_operator(std::string_view spelling) {
  constexpr std::array kOperators{"|", "||", "&",  "&&",   ";",          "<",
                                  ">", ">>", "2>", "2>&1", ">/dev/null", "2>/dev/null"};
  if (std::ranges::find(kOperators, spelling) != kOperators.end()) refuse_without_shell(spelling);
}

bool is_assignment(std::string_view word) {
  return contains(word, "=") && is_variable_name(word.substr(0, word.find('=')));
}

/// Takes one word off the front.
std::string take_word(std::string_view& rest) {
  std::string word;
  char open = '\0';
  std::size_t at = 0;
  for (; at < rest.size(); ++at) {
    const char next = rest[at];
    if (open == '\0' && kBlanks.find(next) != std::string_view::npos) break;
    const bool escapes = next == '\\' && open != '\'' && at + 1 < rest.size() &&
                         (open == '\0' || contains("\"\\$`\n", rest.substr(at + 1, 1)));
    if (escapes) {
      if (rest[++at] != '\n') word += rest[at];
    } else if (open == '\0' && (next == '\'' || next == '"')) {
      open = next;
    } else if (next == open) {
      open = '\0';
    } else {
      word += next;
    }
  }
  if (open != '\0') throw InputError("the quote in {} is never closed", quote(rest));
  refuse_operator(rest.substr(0, at));
  rest.remove_prefix(at);
  return word;
}

/// The placeholder that starts the text, if it is a known one.
const Variables::value_type* placeholder_at(std::string_view text, const Variables& variables) {
  if (!text.starts_with('{')) return nullptr;
  for (const auto& variable : variables) {
    const std::string_view rest = text.substr(1);
    if (rest.starts_with(variable.first) && rest.substr(variable.first.size()).starts_with('}'))
      return &variable;
  }
  return nullptr;
}

/// As `fill`, but a value that stands inside quotes steps out of them to be quoted on its own.
std::string fill_script(std::string_view script, const Variables& variables) {
  std::string filled;
  std::string open;
  Variables defaults;
  for (std::size_t at = 0; at < script.size(); ++at) {
    const std::string_view next = script.substr(at, 1);
    if (script.substr(at).starts_with("${") && open != "'") {
      if (const auto* variable = placeholder_at(script.substr(at + 1), variables);
          variable != nullptr && is_variable_name(variable->first))
        defaults.insert(*variable);
      filled += script.substr(at++, 2);
    } else if (const auto* variable = placeholder_at(script.substr(at), variables)) {
      const std::string word = shell_word(variable->second);
      filled += word == variable->second ? word : fmt::format("{0}{1}{0}", open, word);
      at += variable->first.size() + 1;
    } else if (next == "\\" && open != "'") {
      filled += script.substr(at++, 2);
    } else {
      if (open.empty() && contains("'\"", next)) {
        open = next;
      } else if (next == open) {
        open.clear();
      }
      filled += next;
    }
  }
  for (const auto& [name, value] : defaults)
    filled.insert(0, fmt::format("{0}=${{{0}-{1}}}; ", name, shell_word(value)));
  return filled;
}

}  // namespace

bool is_variable_name(std::string_view name) {
  const auto fits = [](unsigned char next) { return next == '_' || std::isalnum(next) != 0; };
  return !name.empty() && (name[0] < '0' || name[0] > '9') && std::ranges::all_of(name, fits);
}

Strings split_words(std::string_view command) {
  Strings words;
  while (!command.empty()) {
    if (kBlanks.find(command.front()) != std::string_view::npos) {
      command.remove_prefix(1);
    } else if (command.starts_with("\\\n")) {
      command.remove_prefix(2);
    } else {
      const std::string_view rest = command;
      words.push_back(take_word(command));
      const std::string_view spelling = rest.substr(0, rest.size() - command.size());
      // `PATH=bin:$PATH` would quietly lose the rest of the path.
      if (std::ranges::all_of(words, is_assignment) && contains(spelling, "$") &&
          !contains(spelling, "'"))
        refuse_without_shell(spelling);
    }
  }
  if (words.empty()) throw InputError("the command is empty");
  return words;
}

std::string shell_word(std::string_view text) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:,@%=";
  if (!text.empty() && text.find_first_not_of(kPlain) == std::string_view::npos)
    return std::string(text);
  return "'" + replace_all(text, "'", "'\\''") + "'";
}

std::string fill(std::string_view text, const Variables& variables) {
  std::string filled;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (const auto* variable = placeholder_at(text.substr(at), variables)) {
      filled += variable->second;
      at += variable->first.size() + 1;
    } else {
      filled += text[at];
    }
  }
  return filled;
}

Variables take_assignments(Strings& words) {
  Variables assigned;
  while (words.size() > 1 && is_assignment(words.front())) {
    const auto equals = words.front().find('=');
    assigned[words.front().substr(0, equals)] = words.front().substr(equals + 1);
    words.erase(words.begin());
  }
  return assigned;
}

Strings command_words(std::string_view command, const Variables& variables, bool shell) {
  if (shell) return {"/bin/sh", "-c", fill_script(command, variables)};
  Strings words = split_words(command);
  for (auto& word : words) word = fill(word, variables);
  return words;
}

}  // namespace benchpair
