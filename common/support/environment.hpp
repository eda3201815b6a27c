#pragma once

#include <cstdlib>
#include <map>
#include <string>

namespace benchpair {

using Environment = std::map<std::string, std::string>;

[[nodiscard]] Environment whole_environment();

/// Ours, without the tokens of a CI system: what the programs that we start may see.
[[nodiscard]] const Environment& inherited_environment();

/// The variable's value, or `fallback` when it is unset or empty.
[[nodiscard]] inline std::string environment_value(const char* name,
                                                   const std::string& fallback = "") {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : fallback;
}

}  // namespace benchpair
