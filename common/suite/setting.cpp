#include "common/suite/setting.hpp"

#include <algorithm>
#include <set>

#include "common/support/error.hpp"
#include "common/support/log.hpp"

namespace benchpair {
namespace {

/// The length of the string or comment that starts the text.
std::size_t length_of_literal(std::string_view text) {
  const bool is_long = text.starts_with(R"(""")") || text.starts_with("'''");
  const std::string_view mark = text[0] == '#' ? "\n" : text.substr(0, is_long ? 3 : 1);
  std::size_t at = mark.size();
  while (at < text.size() && !text.substr(at).starts_with(mark))
    at += text[0] == '"' && text[at] == '\\' ? 2U : 1U;
  // A long string may end with quotes of its own.
  return std::min(is_long ? text.find_first_not_of(text[0], at) : at + 1, text.size());
}

/// The parser bounds nested values, but recurses once for each part of a dotted key.
void refuse_deep_keys(std::string_view text, const std::string& source) {
  constexpr int kMostParts = 32;
  int parts = 1;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view next = text.substr(at, 1);
    if (contains("#\n=,", next)) parts = 1;
    if (contains("#\"'", next)) at += length_of_literal(text.substr(at)) - 1;
    if (next == "." && ++parts > kMostParts)
      throw InputError("{}:{}: a key has too many dotted parts; the limit is {}", source,
                       1 + std::ranges::count(text.substr(0, at), '\n'), kMostParts);
  }
}

}  // namespace

toml::table parse_toml(std::string_view text, const std::string& source) {
  refuse_utf16(text, source);
  refuse_deep_keys(text, source);
  try {
    return toml::parse(text, source);
  } catch (const toml::parse_error& error) {
    throw InputError("{}:{}:{}: {}", source, error.source().begin.line, error.source().begin.column,
                     error.description());
  }
}

std::string Setting::place() const {
  const auto& source = node_->source();
  if (!source.path) return (key_.ends_with("command") ? "" : "--") + key_;
  return fmt::format("{}:{}: {}", *source.path, source.begin.line, one_line(key_));
}

void Setting::fail(std::string_view problem) const {
  throw InputError("{}: {}", place(), problem);
}

void Setting::expected(std::string_view what) const {
  const bool is_scalar = node_->is_string() || node_->is_number() || node_->is_boolean();
  const char* other = node_->is_array() ? "a list" : "a table or date";
  fail(fmt::format("expected {}, found {}", what, is_scalar ? quote(scalar()) : other));
}

std::string Setting::text() const {
  if (!is_text()) expected("text in quotes");
  return scalar();
}

std::string Setting::scalar() const {
  if (const auto* text = node_->as_string()) {
    if (text->get().find('\0') != std::string::npos)
      fail("a NUL character cannot be passed to a program");
    return text->get();
  }
  if (const auto* whole = node_->as_integer()) return std::to_string(whole->get());
  if (const auto* number = node_->as_floating_point()) return fmt::format("{}", number->get());
  if (const auto* flag = node_->as_boolean()) return flag->get() ? "true" : "false";
  fail("expected one value: text, a number, true or false");
}

bool Setting::boolean() const {
  return index_among({"false", "true"}) == 1;
}

std::uint64_t Setting::whole(std::uint64_t least, std::uint64_t most) const {
  const auto value = parse_unsigned(scalar());
  if (!value || *value < least || *value > most)
    expected(fmt::format("a whole number from {} to {}", least, most));
  return *value;
}

int Setting::count(int least, int most) const {
  return static_cast<int>(
      whole(static_cast<std::uint64_t>(least), static_cast<std::uint64_t>(most)));
}

double Setting::number(double least, double most) const {
  const auto value = parse_number(scalar());
  if (!value || *value < least || *value > most)
    expected(fmt::format("a number from {} to {}", least, most));
  return *value;
}

double Setting::fraction() const {
  constexpr double kMostPercent = 100'000;
  constexpr double kAmbiguousFraction = 0.1;
  const std::string typed(trim(scalar()));
  const bool is_percent = typed.ends_with('%');
  const auto value =
      parse_number(trim(std::string_view(typed).substr(0, typed.size() - (is_percent ? 1 : 0))));
  // A bare 5 could mean 5% or 500%.
  if (!value || *value < 0 || (is_percent ? *value > kMostPercent : *value >= 1))
    expected("a percentage such as \"5%\"");
  // A suite is read more than once, and a key at its top once for each scenario.
  static std::set<std::string> explained;
  if (!is_percent && *value >= kAmbiguousFraction && explained.insert(key_ + typed).second)
    log::warning(fmt::format("{0}: {1} means {2:g}%; for {1} percent, write {1}%", place(), typed,
                             100 * *value));
  return is_percent ? *value / 100 : *value;
}

std::vector<Setting> Setting::items() const {
  const auto* array = node_->as_array();
  if (array == nullptr) return {*this};
  std::vector<Setting> items;
  for (const auto& item : *array) items.emplace_back(item, key_);
  return items;
}

std::map<std::string, Setting> Setting::members(const Strings& known) const {
  if (!is_table()) expected("a table");
  std::map<std::string, Setting> members;
  for (const auto& [key, value] : *node_->as_table()) {
    const Setting member(value, std::string(key.str()));
    if (!known.empty() && std::ranges::find(known, member.key_) == known.end()) {
      member.fail("unknown key" + suggestion(member.key_, known));
    }
    members.emplace(member.key_, member);
  }
  return members;
}

std::size_t Setting::index_among(const Strings& names) const {
  const auto found = std::ranges::find(names, scalar());
  if (found == names.end()) {
    fail(fmt::format("expected {}, found {}{}", join(names, "|"), quote(scalar()),
                     suggestion(scalar(), names)));
  }
  return static_cast<std::size_t>(found - names.begin());
}

const Setting* Settings::find(const std::string& key) const {
  return first_of({key});
}

const Setting* Settings::first_of(const Strings& keys) const {
  for (const Layer* layer : layers_) {
    for (const auto& key : keys) {
      if (const auto found = layer->find(key); found != layer->end()) return &found->second;
    }
  }
  return nullptr;
}

std::vector<Setting> Settings::list(const std::string& key) const {
  const Setting* setting = find(key);
  return setting != nullptr ? setting->items() : std::vector<Setting>{};
}

Variables Settings::merged(const std::string& key) const {
  Variables variables;
  for (const Layer* layer : layers_) {
    if (!layer->contains(key)) continue;
    for (const auto& [name, value] : layer->at(key).members()) {
      if (name.empty() || contains(name, "=")) value.fail("not a valid name");
      variables.emplace(name, value.scalar());
    }
  }
  return variables;
}

}  // namespace benchpair
