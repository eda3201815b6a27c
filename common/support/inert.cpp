#include "common/support/inert.hpp"

#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>

#include <algorithm>

#include "common/support/text.hpp"

namespace benchpair {
namespace {

/// Calls `visit(code point, bytes)` until it returns false.
template <typename Visit>
void for_each_character(std::string_view text, Visit visit) {
  while (!text.empty()) {
    rapidjson::MemoryStream stream(text.data(), text.size());
    unsigned code = 0;
    const bool valid = rapidjson::UTF8<>::Decode(stream, &code);
    const std::size_t length = valid ? stream.Tell() : 1;
    if (!visit(valid ? code : 0xFFFD, valid ? text.substr(0, length) : "\uFFFD")) return;
    text.remove_prefix(length);
  }
}

bool is_control_or_direction(unsigned code) {
  const auto within = [code](unsigned first, unsigned last) {
    return code >= first && code <= last;
  };
  return code < 0x20 || within(0x7F, 0x9F) || code == 0x061C || within(0x200E, 0x200F) ||
         within(0x2028, 0x202E) || within(0x2066, 0x2069) || within(0xFFFE, 0xFFFF);
}

}  // namespace

std::string valid_utf8(std::string_view text) {
  std::string valid;
  for_each_character(text, [&](unsigned /*code*/, std::string_view bytes) {
    valid += bytes;
    return true;
  });
  return valid;
}

std::string one_line(std::string_view text, std::size_t limit) {
  std::string line;
  std::size_t characters = 0;
  for_each_character(text, [&](unsigned code, std::string_view bytes) {
    if (characters++ == limit) {
      line += "…";
      return false;
    }
    line += is_control_or_direction(code) ? " " : bytes;
    return true;
  });
  return replace_all(line, "##[", "## [");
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
  return static_cast<std::size_t>(std::ranges::count_if(
      text, [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80; }));
}

}  // namespace benchpair
