#pragma once

#include "analyzer/history/history.hpp"

namespace benchpair::history {

[[nodiscard]] std::string as_text(const History& history);
[[nodiscard]] std::string as_json(const History& history);
[[nodiscard]] std::string as_html(const History& history);

}  // namespace benchpair::history
