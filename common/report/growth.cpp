#include "common/report/growth.hpp"

#include <cctype>

#include "common/report/figures.hpp"

namespace benchpair::report {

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
  constexpr std::size_t kMostRows = 5;
  constexpr double kLeastShare = 0.03;
  std::vector<Strings> rows;
  for (const auto& growth : explanation.functions) {
    if (rows.size() == kMostRows || (!rows.empty() && growth.share < kLeastShare)) break;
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

std::string no_growth(const Explanation& explanation) {
  return fmt::format("no function got clearly slower in {} of each side",
                     count_of(explanation.runs, "profiled run"));
}

}  // namespace benchpair::report
