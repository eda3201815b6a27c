#include "runner/compare/one_text.hpp"

#include <algorithm>

#include "common/support/inert.hpp"
#include "common/support/log.hpp"
#include "runner/process/interrupt.hpp"

namespace benchpair {
namespace {

/// What a side has in each scenario that was tried, or nothing where it failed.
using Surveys = std::map<std::size_t, std::optional<formats::Catalog>>;

class TextTrial {
 public:
  TextTrial(const Suite& suite, Workspace& workspace, const MakeSampler& make_sampler,
            std::uint64_t seed, std::vector<ScenarioText>& texts)
      : suite_(suite),
        workspace_(workspace),
        make_sampler_(make_sampler),
        seed_(seed),
        texts_(texts),
        fixtures_(workspace.differing_fixtures()) {}

  /// Leaves the workspace with the text that it returns.
  BenchmarkText settle() {
    const Loan to_base = loan_to(Side::kBase);
    workspace_.use(Side::kHead);
    const bool base_builds = try_to_use(Side::kBase, to_base);
    workspace_.set_up();

    std::vector<std::size_t> failing = lenders();
    if (base_builds) failing = failures_in(survey(Side::kBase, failing));
    // A benchmark that the head cannot run with its own files is broken, and has to fail the run.
    own_.head = survey(Side::kHead, with_frameworks(failing));
    const bool head_is_broken = !failures_in(own_.head).empty();
    if (!base_builds) workspace_.use(Side::kBase);
    if (const auto wanted = with_frameworks(failing);
        !wanted.empty() && try_to_use(Side::kBase, {}))
      own_.base = survey(Side::kBase, wanted);
    // Nor does any text help a base that cannot run its own.
    std::erase_if(failing, [&](std::size_t i) {
      texts_[i].is_new =
          texts_[i].files.defines_any(Side::kHead) && !texts_[i].files.defines_any(Side::kBase);
      // A framework's own benchmarks say by their names what they are, whatever the base's suite
      // has.
      const ScenarioSpec& spec = suite_.scenarios[i];
      return !own_.base[i] ||
             (spec.traits().harness != Harness::kFramework && workspace_.base_lacks(spec.name));
    });
    if (base_builds && (failing.empty() || head_is_broken)) {
      workspace_.use(Side::kBase, to_base);
      return BenchmarkText::kHead;
    }
    if (!head_is_broken && head_runs_the_bases()) return BenchmarkText::kBase;
    workspace_.use(Side::kHead);
    return BenchmarkText::kOwn;
  }

  [[nodiscard]] std::optional<PerSide<formats::Catalog>> catalogs(std::size_t scenario) {
    const auto& base = own_.base[scenario];
    const auto& head = own_.head[scenario];
    return base && head ? std::optional(PerSide<formats::Catalog>{*base, *head}) : std::nullopt;
  }

  /// A file that is all the code there is stays each side's own, or the sides would be the same.
  [[nodiscard]] Loan lendable(const ScenarioText& text) const {
    return text.files.are_all_the_code() ? fixtures_ : text.edited;
  }

 private:
  [[nodiscard]] Loan loan_to(Side borrower) const {
    Loan loan;
    for (const auto& text : texts_) {
      for (const auto& file : lendable(text)) {
        // The borrower's build may list a file that the lender lacks.
        const bool may_go =
            (text.files.are_found_by_the_framework() && text.files.differing().contains(file)) ||
            (borrower == Side::kBase && fixtures_.contains(file));
        if (may_go || std::ranges::binary_search(workspace_.project_files()[other(borrower)], file))
          loan.insert(file);
      }
    }
    return loan;
  }

  /// The scenarios that a loan could break.
  [[nodiscard]] std::vector<std::size_t> lenders() const {
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < texts_.size(); ++i) {
      if (!lendable(texts_[i]).empty() && suite_.scenarios[i].measure != Measure::kFiles)
        found.push_back(i);
    }
    return found;
  }

  /// A framework's own benchmarks are always listed, since one text on both sides hides what the
  /// head drops.
  [[nodiscard]] std::vector<std::size_t> with_frameworks(
      const std::vector<std::size_t>& failing) const {
    std::vector<std::size_t> found = lenders();
    std::erase_if(found, [&](std::size_t i) {
      return suite_.scenarios[i].traits().harness != Harness::kFramework &&
             std::ranges::count(failing, i) == 0;
    });
    return found;
  }

  bool try_to_use(Side side, const Loan& loan) {
    try {
      workspace_.use(side, loan);
      return true;
    } catch (const RunError& error) {
      tell_of(error);
      return false;
    }
  }

  [[nodiscard]] Surveys survey(Side side, const std::vector<std::size_t>& scenarios) const {
    Surveys surveys;
    for (const std::size_t i : scenarios) {
      surveys[i];
      try {
        surveys[i] = make_sampler_(Launcher(suite_.scenarios[i], workspace_.folders(),
                                            measuring_supervisor(), seed_))
                         ->survey(side);
      } catch (const RunError& error) {
        tell_of(error);
      }
    }
    return surveys;
  }

  bool head_runs_the_bases() {
    log::info("trying the base's benchmark files on the head");
    return try_to_use(Side::kHead, loan_to(Side::kHead)) &&
           failures_in(survey(Side::kHead, lenders())).empty();
  }

  [[nodiscard]] static std::vector<std::size_t> failures_in(const Surveys& surveys) {
    std::vector<std::size_t> failed;
    for (const auto& [index, catalog] : surveys) {
      if (!catalog) failed.push_back(index);
    }
    return failed;
  }

  static void tell_of(const RunError& error) {
    log::info(fmt::format("in that try, {}", error.what()));
  }

  const Suite& suite_;
  Workspace& workspace_;
  const MakeSampler& make_sampler_;
  std::uint64_t seed_;
  std::vector<ScenarioText>& texts_;
  Loan fixtures_;
  PerSide<Surveys> own_;
};

}  // namespace

void ScenarioText::declare(Scenario& record) const {
  constexpr std::size_t kMostNamed = 20;
  record.text = whose;
  for (const auto& file : edited) {
    if (record.edited_files.size() < kMostNamed) record.edited_files.push_back(valid_utf8(file));
  }
  if (!catalogs) return;
  PerSide<formats::Catalog> own = *catalogs;
  // What the head adds then runs on the base too.
  if (whose == BenchmarkText::kHead)
    std::erase_if(own.head.benchmarks,
                  [&](const auto& entry) { return !own.base.benchmarks.contains(entry.first); });
  own.base.skipped.clear();
  formats::list_unmatched(own, record);
}

void ScenarioText::mark_untouched(Scenario& record) {
  for (std::size_t i = 0; whose == BenchmarkText::kOwn && i < record.benchmarks.size(); ++i) {
    const std::string name = record.benchmarks.at(i).name;
    record.benchmarks.named(name).is_untouched = files.is_untouched(name, edited);
  }
}

std::vector<ScenarioText> build_with_one_text(const Suite& suite, const Sources& sources,
                                              Workspace& workspace, const MakeSampler& make_sampler,
                                              std::uint64_t seed) {
  const Loan fixtures = workspace.differing_fixtures();
  std::vector<ScenarioText> texts;
  for (const auto& spec : suite.scenarios) {
    ScenarioText& text = texts.emplace_back(ScenarioText{
        {spec, workspace.checkouts(),
         workspace.compares_revisions() ? workspace.project_files() : PerSide<Strings>{}},
        fixtures});
    text.edited.insert(text.files.differing().begin(), text.files.differing().end());
  }

  TextTrial trial(suite, workspace, make_sampler, seed, texts);
  const bool has_loan = std::ranges::any_of(
      texts, [&](const ScenarioText& text) { return !trial.lendable(text).empty(); });
  // Fixtures from a third place are one text for many comparisons, so they have no fall-back.
  const bool are_given = sources.fixtures && !suite.fixtures.empty();
  BenchmarkText whose = BenchmarkText::kHead;
  if (has_loan && !are_given) {
    log::info("the benchmark's files differ between the revisions; trying the head's on the base");
    whose = trial.settle();
  } else {
    workspace.build();
  }
  for (std::size_t i = 0; i < texts.size(); ++i) {
    ScenarioText& text = texts[i];
    const bool is_all_lent = (are_given ? fixtures : trial.lendable(text)) == text.edited;
    if (!text.edited.empty()) text.whose = is_all_lent ? whose : BenchmarkText::kOwn;
    text.catalogs = trial.catalogs(i);
  }
  return texts;
}

}  // namespace benchpair
