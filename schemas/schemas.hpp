#pragma once

#include <string_view>

/// The JSON Schemas of this folder, compiled in.
namespace benchpair::schemas {

[[nodiscard]] std::string_view artifact();
[[nodiscard]] std::string_view analysis();

}  // namespace benchpair::schemas
