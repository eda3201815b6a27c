#pragma once

#include <array>

#include "common/support/names.hpp"

namespace benchpair {

enum class Side { kBase, kHead };
template <>
struct Names<Side> {
  static constexpr std::array kValues{"base", "head"};
};
inline constexpr std::array kSides{Side::kBase, Side::kHead};

[[nodiscard]] constexpr Side other(Side side) {
  return side == Side::kBase ? Side::kHead : Side::kBase;
}

template <typename T>
struct PerSide {
  T base = T();
  T head = T();

  T& operator[](Side side) { return side == Side::kBase ? base : head; }
  const T& operator[](Side side) const { return side == Side::kBase ? base : head; }
};

}  // namespace benchpair
