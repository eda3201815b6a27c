#include "analyzer/html/page.hpp"

#include <fmt/format.h>

#include "common/support/inert.hpp"

namespace benchpair::html {

std::string page(std::string_view title, std::string_view body) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{}</title>
<style>
{}</style>
</head>
<body>
{}</body>
</html>
)",
                     title, style(), body);
}

std::string list(const Strings& texts) {
  constexpr std::size_t kLongestItem = 1000;
  std::string items;
  for (const auto& text : texts) items += "<li>" + markup_text(text, kLongestItem) + "</li>\n";
  return items.empty() ? "" : "<ul>\n" + items + "</ul>\n";
}

}  // namespace benchpair::html
