#include "analyzer/junit.hpp"

#include "common/report/figures.hpp"
#include "common/report/phrases.hpp"
#include "common/report/rows.hpp"
#include "common/support/inert.hpp"

namespace benchpair::report {
namespace {

constexpr std::size_t kLongestLine = 1000;

class Cases {
 public:
  void add(std::string_view name, Verdict verdict, const Strings& lines) {
    constexpr std::array<std::string_view, 5> kElements{"", "", "skipped", "failure", "error"};
    ++counts_[verdict];
    ++count_;
    text_ += fmt::format("    <testcase classname=\"benchpair\" name=\"{}\">\n", markup_text(name));
    if (const auto element = kElements.at(static_cast<std::size_t>(verdict)); !element.empty()) {
      text_ += fmt::format("      <{} message=\"{}: {}\"/>\n", element, name_of(verdict),
                           markup_text(join(lines, "; "), kLongestLine));
    }
    text_ += "      <system-out>";
    for (const auto& line : lines) text_ += markup_text(line, kLongestLine) + '\n';
    text_ += "</system-out>\n    </testcase>\n";
  }

  [[nodiscard]] std::string document() {
    const std::string totals = fmt::format(
        R"(name="benchpair" tests="{}" failures="{}" errors="{}" skipped="{}")", count_,
        counts_[Verdict::kRegression], counts_[Verdict::kFailure], counts_[Verdict::kInconclusive]);
    return fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n{1}  "
        "</testsuite>\n</testsuites>\n",
        totals, text_);
  }

 private:
  std::string text_;
  std::map<Verdict, int> counts_;
  int count_ = 0;
};

}  // namespace

std::string junit(const Analysis& analysis) {
  Cases cases;
  for (const auto& scenario : analysis.scenarios) {
    Strings lines;
    for (const Row& row : rows_of(scenario)) {
      if (row.rank == Rank::kAside) continue;
      Strings parts{change(*row.endpoint), outcome(row), bar(*row.endpoint), comment_on(row)};
      std::erase(parts, "");
      lines.push_back(row.name + ": " + join(parts, ", "));
    }
    for (const auto& note : remarks(scenario)) {
      if (note.shown == Shown::kAlways) lines.push_back(plain(note));
    }
    cases.add(title(scenario), scenario.verdict(), lines);
  }
  const auto is_grave = [](const Finding& finding) {
    return weight_of(finding.cause).ground > Ground::kWithin;
  };
  if (std::ranges::any_of(analysis.findings, is_grave)) {
    Strings lines = failures(analysis.findings);
    for (const auto& warning : warnings(analysis)) lines.push_back(plain(warning));
    cases.add("the run as a whole", Verdict::kFailure, lines);
  }
  return cases.document();
}

}  // namespace benchpair::report
