#include "common/formats/results.hpp"

namespace benchpair::formats {
namespace {

/// Takes a time such as "1.32 µs" off the end of a cell. None for a counter's rate, or no figure.
std::optional<double> take_milliseconds(std::string& cell) {
  const Strings words = split(cell);
  if (words.size() < 2) return std::nullopt;
  const auto factor = words.back() == "ps"  ? 1e-9
                      : words.back() == "m" ? 6e4
                                            : milliseconds_in(words.back());
  const auto number = parse_number(words[words.size() - 2]);
  if (!factor || !number) return std::nullopt;
  cell.resize(cell.rfind(words[words.size() - 2]));
  return *number * *factor;
}

/// Takes the branches off the front of a row, and returns how many they were.
std::size_t take_depth(std::string_view& row) {
  for (std::size_t depth = 1;; ++depth) {
    for (const std::string_view branch : {"├─ ", "╰─ "}) {
      if (!row.starts_with(branch)) continue;
      row.remove_prefix(branch.size());
      return depth;
    }
    constexpr std::string_view kTrunk = "│  ";
    if (!row.starts_with(kTrunk) && !row.starts_with("   ")) return 0;
    row.remove_prefix(row.starts_with(kTrunk) ? kTrunk.size() : 3);
  }
}

}  // namespace

Results read_divan(std::string_view text, bool drops_slowest) {
  enum Column { kFastest, kSlowest, kMedian, kMean, kSamples, kCalls, kColumns };
  Results results("divan");
  Strings path;
  for (std::string_view row : split_lines(text)) {
    const std::size_t depth = take_depth(row);
    Strings cells = split(replace_all(row, "│", " \n "), "\n");
    if (cells.size() < kColumns) continue;
    if (depth == 0 && trim(cells[kSlowest]) == "slowest") path = {split(cells[0]).at(0)};
    if (depth == 0 || depth > path.size()) continue;
    const bool is_ignored = contains(cells[0], "(ignored)");
    const bool has_time = !trim(cells[kCalls]).empty() && take_milliseconds(cells[kFastest]);
    path.resize(depth);
    path.emplace_back(trim(replace_all(cells[0], "(ignored)", "")));
    const std::string name = join(path, "::");
    if (is_ignored) results.skip(name);
    if (!has_time) continue;
    const auto slowest = take_milliseconds(cells[kSlowest]);
    const auto mean = take_milliseconds(cells[kMean]);
    const auto samples = parse_number(trim(cells[kSamples]));
    const auto calls = parse_number(trim(cells[kCalls]));
    if (!slowest || !mean || !samples || !calls) {
      results.fail(name, "its row is not whole");
    } else if (drops_slowest && *samples > 1 && *mean * *samples > 1.02 * *slowest) {
      // With less left, the four digits of the two would not tell it.
      results.add(name, {"time", "ms"}, (*mean * *samples - *slowest) / (*samples - 1),
                  *calls * (1 - 1 / *samples));
    } else if (drops_slowest) {
      results.add(name, {"time", "ms"}, take_milliseconds(cells[kMedian]).value_or(*mean), *calls);
    } else {
      results.add(name, {"time", "ms"}, *mean, *calls);
    }
  }
  return results;
}

}  // namespace benchpair::formats
