#pragma once

// Text from users and artifacts passes through one of these before anybody sees it.

#include <string>
#include <string_view>

namespace benchpair {

inline constexpr std::size_t kLongestName = 200;

/// A program that knows secrets sets what takes them out. `one_line` and the log then use it,
/// before they cut a text short.
void set_censor(std::string (*censor)(std::string_view));
[[nodiscard]] std::string censored(std::string_view text);

/// Replaces each invalid UTF-8 sequence with U+FFFD.
[[nodiscard]] std::string valid_utf8(std::string_view text);

/// One line of at most `limit` characters, safe for a terminal and for the middle of a workflow
/// log line: control and direction characters become spaces, and "##[" is broken up.
[[nodiscard]] std::string one_line(std::string_view text, std::size_t limit = kLongestName);

/// `one_line` in single quotes, for messages.
[[nodiscard]] std::string quote(std::string_view text);

/// `one_line` as text, or as a quoted attribute's value, in HTML, SVG and XML.
[[nodiscard]] std::string markup_text(std::string_view text, std::size_t limit = kLongestName);

/// A Markdown code span, in which mentions, links and HTML do nothing.
[[nodiscard]] std::string code_span(std::string_view text, std::size_t limit = kLongestName);
/// A code span that also keeps the columns of a table.
[[nodiscard]] std::string code_cell(std::string_view text);

/// Characters, not bytes: what a column of valid UTF-8 is padded by.
[[nodiscard]] std::size_t display_width(std::string_view text);

}  // namespace benchpair
