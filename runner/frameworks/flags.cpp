#include "runner/frameworks/flags.hpp"

#include <algorithm>

namespace benchpair::frameworks {
namespace {

std::string_view flag_of(std::string_view word) {
  return word.substr(0, word.find('='));
}

}  // namespace

Command with(Command command, const Strings& words) {
  command.words.insert(command.words.end(), words.begin(), words.end());
  return command;
}

bool has_flag(const Command& command, std::string_view flag) {
  return std::ranges::count(command.words, flag, flag_of) > 0;
}

void add_default(Command& command, const Strings& words, const std::string& alias) {
  if (!has_flag(command, flag_of(words.front())) && (alias.empty() || !has_flag(command, alias)))
    command = with(command, words);
}

void remove_flag(Command& command, std::string_view flag) {
  Strings& words = command.words;
  for (auto word = words.begin(); (word = std::ranges::find(words, flag, flag_of)) != words.end();)
    words.erase(word, *word == flag && word + 1 != words.end() ? word + 2 : word + 1);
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

std::string value_of_flag(const Command& command, const std::string& flag) {
  std::string value;
  for (const auto& word : command.words) {
    if (word.starts_with(flag + '=')) value = word.substr(flag.size() + 1);
  }
  return value;
}

}  // namespace benchpair::frameworks
