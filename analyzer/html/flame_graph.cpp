#include "analyzer/html/flame_graph.hpp"

#include <algorithm>
#include <cmath>

#include "common/evidence/explanation.hpp"
#include "common/report/figures.hpp"
#include "common/report/growth.hpp"
#include "common/support/inert.hpp"

namespace benchpair::html {
namespace {

/// Boxes of HTML, not SVG, so that the browser cuts a long name to its box.
class FlameGraph {
 public:
  explicit FlameGraph(const Profile& profile) : profile_(profile), counts_(summed_counts(profile)) {
    Box all;
    for (std::size_t stack = 0; stack < counts_.size(); ++stack) add(all, stack);
    whole_ = all.counts.head;
    if (whole_ > 0) draw("all", all, 0, whole_);
  }

  [[nodiscard]] const std::string& markup() const { return markup_; }

 private:
  /// The stacks that begin alike.
  struct Box {
    std::vector<std::size_t> stacks;
    PerSide<double> counts;
  };

  void add(Box& box, std::size_t stack) const {
    box.stacks.push_back(stack);
    for (const Side side : kSides) box.counts[side] += counts_[stack][side];
  }

  [[nodiscard]] static const char* shade_of(const PerSide<double>& counts) {
    const double change = (counts.head - counts.base) / std::max(counts.head, counts.base);
    if (std::abs(change) < 0.1) return "same";
    if (change > 0) return change < 0.4 ? "more" : "most";
    return change > -0.4 ? "less" : "least";
  }

  void draw(std::string_view name, const Box& box, std::size_t depth, double parent) {
    constexpr double kNarrowest = 0.004;
    const double worth = worth_of_count(profile_);
    const char* unit = profile_.figure ? unit_of(*profile_.figure) : "ms";
    const double change = (box.counts.head - box.counts.base) * worth;
    const std::string_view shade = shade_of(box.counts);
    const std::string text = markup_text(name, kLongestFunctionName);
    markup_ +=
        fmt::format(R"(<div style="width:{:.2f}%"><p class="{}" title="{}: {} → {}">{}{}</p>)",
                    std::floor(1e4 * box.counts.head / parent) / 100, shade, text,
                    report::amount(box.counts.base * worth, unit),
                    report::amount(box.counts.head * worth, unit),
                    shade == "same" ? ""
                                    : fmt::format("<b>{}{}</b> ", change > 0 ? "+" : "−",
                                                  report::amount(std::abs(change), unit)),
                    markup_text(report::brief_name(std::string(name)), kLongestFunctionName));
    std::map<std::string_view, Box> callees;
    for (const std::size_t stack : box.stacks) {
      const auto& frames = profile_.stacks[stack];
      if (depth < frames.size()) add(callees[profile_.functions[frames[depth]].name], stack);
    }
    for (const auto& [callee, part] : callees) {
      if (part.counts.head >= kNarrowest * whole_) draw(callee, part, depth + 1, box.counts.head);
    }
    markup_ += "</div>\n";
  }

  const Profile& profile_;
  std::vector<PerSide<double>> counts_;
  double whole_ = 0;
  std::string markup_;
};

}  // namespace

std::string flame_graph(const Profile& profile) {
  return fmt::format(
      "<figure><div class=\"flames\">\n{1}</div><figcaption>A box is as wide as the head's {0} in "
      "it, and its callees hang below. <span class=\"head\">Orange</span> takes more than on the "
      "base, and <span class=\"base\">blue</span> less. Point at one for its whole name and both "
      "figures.</figcaption></figure>\n",
      !profile.figure                              ? "time"
      : profile.figure == HeapFigure::kAllocations ? "allocations"
                                                   : "bytes",
      FlameGraph(profile).markup());
}

}  // namespace benchpair::html
