#pragma once

#include <optional>
#include <string_view>

namespace benchpair {

/// Times are kept in "ms", and sizes in "B".
struct Unit {
  std::string_view kept_in;
  double factor = 1;
};

/// Of "ns", "Seconds", "KiB", "kB", "megabytes" and the like. A kB is 1,000 bytes.
[[nodiscard]] std::optional<Unit> known_unit(std::string_view name);

}  // namespace benchpair
