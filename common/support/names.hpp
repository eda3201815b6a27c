#pragma once

#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

namespace benchpair {

/// Specialised with `kValues`, the spelling of each enumerator in declaration order.
template <typename Enum>
struct Names;

template <typename Enum>
[[nodiscard]] constexpr std::string_view name_of(Enum value) {
  return Names<Enum>::kValues.at(static_cast<std::size_t>(value));
}

template <typename Enum>
[[nodiscard]] std::optional<Enum> from_name(std::string_view name) {
  const auto& names = Names<Enum>::kValues;
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

}  // namespace benchpair
