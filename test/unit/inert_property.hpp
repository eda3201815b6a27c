#pragma once

#include <algorithm>

#include "common/support/inert.hpp"
#include "common/support/text.hpp"

namespace benchpair::test {

/// Whether `code_cell` makes of the text one valid code span on one line, with no bare pipe.
inline bool stays_in_its_cell(std::string_view text) {
  const std::string cell = code_cell(text);
  const auto is_control = [](char byte) {
    return static_cast<unsigned char>(byte) < 0x20 || byte == 0x7F;
  };
  return cell.size() > 2 && cell.front() == '`' && cell.back() == '`' &&
         std::ranges::count(cell, '`') == 2 && std::ranges::none_of(cell, is_control) &&
         valid_utf8(cell) == cell && !contains(cell, "##[") && !contains(cell, "\\\\|") &&
         !contains(replace_all(cell, "\\|", ""), "|");
}

}  // namespace benchpair::test
