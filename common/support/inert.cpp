#include "common/support/inert.hpp"

#include <utf8.h>

#include <iterator>

#include "common/support/text.hpp"

namespace benchpair {
namespace {

std::string (*the_censor)(std::string_view) = nullptr;

bool is_control_or_direction(unsigned code) {
  const auto within = [code](unsigned first, unsigned last) {
    return code >= first && code <= last;
  };
  return code < 0x20 || within(0x7F, 0x9F) || code == 0x061C || within(0x200E, 0x200F) ||
         within(0x2028, 0x202E) || within(0x2066, 0x2069) || within(0xFFFE, 0xFFFF);
}

}  // namespace

void set_censor(std::string (*censor)(std::string_view)) {
  the_censor = censor;
}

std::string censored(std::string_view text) {
  return the_censor != nullptr ? the_censor(text) : std::string(text);
}

std::string valid_utf8(std::string_view text) {
  std::string valid;
  utf8::replace_invalid(text.begin(), text.end(), std::back_inserter(valid));
  return valid;
}

std::string one_line(std::string_view text, std::size_t limit) {
  constexpr std::size_t kMostBytesOfACharacter = 4;
  constexpr std::size_t kLongestSecret = 8192;
  const std::string valid =
      valid_utf8(censored(text.substr(0, kMostBytesOfACharacter * limit + kLongestSecret)));
  std::string line;
  auto next = valid.begin();
  for (std::size_t count = 0; count < limit && next != valid.end(); ++count) {
    const auto code = utf8::next(next, valid.end());
    utf8::append(is_control_or_direction(code) ? U' ' : code, std::back_inserter(line));
  }
  return replace_all(line, "##[", "## [") + (next == valid.end() ? "" : "…");
}

std::string quote(std::string_view text) {
  return "'" + one_line(text) + "'";
}

std::string markup_text(std::string_view text, std::size_t limit) {
  std::string escaped = replace_all(one_line(text, limit), "&", "&amp;");
  for (const auto& [raw, entity] :
       {std::pair{"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}, {"::", ":&#58;"}})
    escaped = replace_all(escaped, raw, entity);
  return escaped;
}

std::string code_span(std::string_view text, std::size_t limit) {
  const std::string line = replace_all(trim(one_line(text, limit)), "`", "'");
  return "`" + (line.empty() ? "(empty)" : line) + "`";
}

std::string code_cell(std::string_view text) {
  // Renderers disagree on whether a backslash before an escaped pipe cancels the escape.
  return replace_all(replace_all(code_span(text), "\\|", "\\ |"), "|", "\\|");
}

std::size_t display_width(std::string_view text) {
  return static_cast<std::size_t>(utf8::distance(text.begin(), text.end()));
}

}  // namespace benchpair
