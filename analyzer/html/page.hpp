#pragma once

#include "common/support/text.hpp"

namespace benchpair::html {

/// A whole document that can load nothing and run nothing. Both arguments are markup.
[[nodiscard]] std::string page(std::string_view title, std::string_view body);

/// A list of texts, which it makes inert; nothing for none.
[[nodiscard]] std::string list(const Strings& texts);

/// The text of style.css.
[[nodiscard]] std::string_view style();

}  // namespace benchpair::html
