#include "common/report/growth.hpp"

#include <cctype>

#include "common/report/figures.hpp"

namespace benchpair::report {
namespace {

std::span<const Growth> largest_of(const Explanation& explanation) {
  constexpr std::size_t kMostRows = 5;
  constexpr double kLeastShare = 0.03;
  const std::vector<Growth>& all = explanation.functions;
  std::size_t count = std::min(all.size(), kMostRows);
  while (count > 1 && all[count - 1].share < kLeastShare) --count;
  return std::span(all).first(count);
}

/// "2,000", "0.5" or "1.5 KiB".
std::string heap_amount(double value, HeapFigure figure) {
  if (figure != HeapFigure::kAllocations) return amount(value, "B");
  if (value < 100) return fmt::format("{}", std::round(100 * value) / 100);
  std::string digits = fmt::format("{:.0f}", value);
  for (std::size_t at = digits.size(); at > 3;) digits.insert(at -= 3, ",");
  return digits;
}

}  // namespace

std::string brief_name(const std::string& name) {
  constexpr std::size_t kLongestWhole = 60;
  if (name.size() <= kLongestWhole) return name;
  std::string brief;
  int depth = 0;
  for (const char letter : name) {
    // Rust's "<T as Trait>::f" and Python's "f.<locals>" follow no name, and stay.
    const bool follows_name = !brief.empty() &&
                              std::isalnum(static_cast<unsigned char>(brief.back())) != 0 &&
                              !brief.ends_with("operator");
    if (depth > 0) {
      depth += static_cast<int>(letter == '<') - static_cast<int>(letter == '>');
    } else if (letter == '<' && follows_name) {
      brief += "<…>";
      depth = 1;
    } else {
      brief += letter;
    }
  }
  return brief;
}

std::vector<Strings> growth_rows(const Explanation& explanation, const Inert& inert) {
  std::vector<Strings> rows;
  if (explanation.figure) return rows;
  for (const auto& growth : largest_of(explanation)) {
    const FunctionKind kind = growth.function.kind;
    std::string what = inert(brief_name(growth.function.name));
    if (kind == FunctionKind::kKernel) what = "in the kernel";
    if (kind == FunctionKind::kWaiting) what = "waiting";
    Strings remarks;
    if (growth.added)
      remarks.push_back(growth.replaces.empty()
                            ? "only on the head"
                            : "in place of " + inert(brief_name(growth.replaces)));
    if (!growth.via.empty())
      remarks.push_back((kind > FunctionKind::kLibrary ? "under " : "in ") +
                        inert(brief_name(growth.via)));
    if (!remarks.empty()) what += " (" + join(remarks, ", ") + ")";
    rows.push_back({what, growth.sides.base.self == 0 ? "–" : amount(growth.sides.base.self, "ms"),
                    amount(growth.sides.head.self, "ms"),
                    fmt::format("{:.0f}%", 100 * growth.share)});
  }
  return rows;
}

Strings heap_sentences(const Explanation& explanation, const Inert& inert) {
  const auto each = [&](HeapFigure figure) {
    return explanation.is_for_a_call && figure != HeapFigure::kPeak ? " a call" : "";
  };
  if (const auto& rise = explanation.heap) {
    constexpr std::array kWhat{"allocations", "the bytes allocated", "the peak heap"};
    return {fmt::format(
        "{} rose with it, from {} to {}{}{}", kWhat.at(static_cast<std::size_t>(rise->figure)),
        heap_amount(rise->values.base, rise->figure), heap_amount(rise->values.head, rise->figure),
        each(rise->figure),
        rise->function.empty() ? "" : ", most of all in " + inert(brief_name(rise->function)))};
  }
  Strings sentences;
  if (!explanation.figure) return sentences;
  const HeapFigure figure = *explanation.figure;
  for (const auto& growth : largest_of(explanation)) {
    const std::string more = heap_amount(growth.amount, figure);
    const char* ending = figure == HeapFigure::kPeak        ? " at the peak"
                         : figure == HeapFigure::kAllocated ? ""
                         : more == "1"                      ? " time"
                                                            : " times";
    sentences.push_back(fmt::format(
        "{} {} {} more{}{}{}", inert(brief_name(growth.function.name)),
        figure == HeapFigure::kPeak ? "holds" : "allocates", more, ending, each(figure),
        growth.replaces.empty() ? "" : ", in place of " + inert(brief_name(growth.replaces))));
  }
  return sentences;
}

std::string no_growth(const Explanation& explanation) {
  return fmt::format("no function {} in {} of each side",
                     explanation.figure ? "clearly allocates more" : "got clearly slower",
                     count_of(explanation.runs, "profiled run"));
}

}  // namespace benchpair::report
