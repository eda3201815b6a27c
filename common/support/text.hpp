#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace benchpair {

using Strings = std::vector<std::string>;

[[nodiscard]] std::string_view trim(std::string_view text);
[[nodiscard]] std::string_view without_bom(std::string_view text);
/// Throws InputError for text that begins with the byte-order mark of UTF-16.
void refuse_utf16(std::string_view text, const std::string& source);
[[nodiscard]] bool contains(std::string_view text, std::string_view part);
[[nodiscard]] std::string lowercase(std::string_view text);

/// Lines without their LF or CRLF. A last newline adds no empty line.
[[nodiscard]] std::vector<std::string_view> split_lines(std::string_view text);
/// The non-empty pieces between any of the `separators`.
[[nodiscard]] Strings split(std::string_view text, std::string_view separators = " \t\r\n");
[[nodiscard]] std::string join(std::span<const std::string> parts, std::string_view separator);
[[nodiscard]] std::string replace_all(std::string_view text, std::string_view from,
                                      std::string_view to);

/// The whole text as a finite number, in any locale.
[[nodiscard]] std::optional<double> parse_number(std::string_view text);
[[nodiscard]] std::optional<std::uint64_t> parse_unsigned(std::string_view text);

/// "1 pair", "2 pairs".
[[nodiscard]] std::string count_of(std::size_t count, std::string_view noun);
/// "; did you mean 'x'?" for the nearest candidate, or nothing when none is near.
[[nodiscard]] std::string suggestion(std::string_view typed,
                                     std::span<const std::string> candidates);

}  // namespace benchpair
