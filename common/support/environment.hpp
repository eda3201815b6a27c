#pragma once

#include <cstdlib>
#include <string>

namespace benchpair {

/// The variable's value, or `fallback` when it is unset or empty.
[[nodiscard]] inline std::string environment_value(const char* name,
                                                   const std::string& fallback = "") {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : fallback;
}

}  // namespace benchpair
