#include <algorithm>

#include "common/formats/results.hpp"

namespace benchpair::formats {

// "test parse ... bench:       4,035.35 ns/iter (+/- 1,948.88) = 2 MB/s"
Results read_libtest(std::string_view text, const std::string& prefix) {
  // The figure is the median of 50 samples, and the spread is the range of the middle nine tenths.
  constexpr double kErrorsInSpread = 18;
  Results results("libtest");
  results.remark(kOneProcess);
  Namesakes namesakes;
  std::size_t executable = 0;
  std::string name;
  for (const auto line : split_lines(text)) {
    const Strings words = split(replace_all(replace_all(line, ",", ""), ")", ""));
    if (words.size() == 3 && words[0] == "running") ++executable;
    if (words.size() > 2 && words[0] == "test" && words[2] == "...") {
      name = namesakes.name_for(prefix + words[1], std::to_string(executable));
      if (words.back() == "FAILED") results.fail(name, "");
    }
    // What a benchmark prints lands between its name and its figure.
    const auto mark = std::ranges::find(words, "bench:");
    if (name.empty() || mark == words.end()) continue;
    const bool is_whole = words.end() - mark > 4 && mark[2] == "ns/iter" && contains(line, ")");
    if (const auto time = is_whole ? parse_number(mark[1]) : std::nullopt) {
      results.add_summary(name, {"time", "ms", 1e-6}, *time,
                          parse_number(mark[4]).value_or(*time) / kErrorsInSpread);
    } else {
      results.fail(name, "its line is not whole");
    }
  }
  return results;
}

}  // namespace benchpair::formats
