#include "common/report/names.hpp"

#include <algorithm>

namespace benchpair::report {

std::string shared_prefix(const Strings& names) {
  constexpr std::size_t kShortestWorthIt = 16;
  if (names.size() < 2) return "";
  std::string_view prefix = names.front();
  for (const auto& name : names) {
    const auto same = std::ranges::mismatch(prefix, name).in1 - prefix.begin();
    prefix = prefix.substr(
        0, std::min(static_cast<std::size_t>(same), name.size() - (name.empty() ? 0 : 1)));
  }
  // A parameter keeps its name, and with it the benchmark's.
  prefix = prefix.substr(0, prefix.find_first_of("=([{"));
  const std::size_t end = prefix.find_last_of("./:>") + 1;
  return end < kShortestWorthIt
             ? ""
             : std::string(prefix.substr(0, end + (prefix.substr(end).starts_with(' ') ? 1 : 0)));
}

std::string group_of(std::string_view name) {
  for (const std::string_view mark : {".Benchmark", "::", " > "}) {
    if (const auto end = name.find(mark); end != std::string_view::npos)
      return std::string(name.substr(0, end));
  }
  const std::string_view plain = name.substr(0, name.find_first_of(" /:([{"));
  if (const auto method = plain.rfind('.'); method != std::string_view::npos)
    return std::string(plain.substr(0, method));
  return name.substr(plain.size()).starts_with('/') ? std::string(plain) : "";
}

std::string shortened(std::string_view name, std::size_t limit) {
  if (name.size() <= limit) return std::string(name);
  const auto at_character = [&](std::size_t place) {
    while (place < name.size() && (static_cast<unsigned char>(name[place]) & 0xC0U) == 0x80)
      ++place;
    return place;
  };
  const std::size_t front = limit / 5;
  return fmt::format("{}…{}", name.substr(0, at_character(front)),
                     name.substr(at_character(name.size() - limit + front + 6)));
}

}  // namespace benchpair::report
