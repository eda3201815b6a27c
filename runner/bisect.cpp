#include "runner/bisect.hpp"

#include <cmath>

#include "common/analysis/analyze.hpp"
#include "common/artifact/serialize.hpp"
#include "common/files/sha256.hpp"
#include "common/report/figures.hpp"
#include "common/report/text.hpp"
#include "common/support/inert.hpp"
#include "common/support/log.hpp"
#include "runner/bisect_search.hpp"
#include "runner/compare/compare.hpp"
#include "runner/compare/delivery.hpp"
#include "runner/compare/request.hpp"
#include "runner/process/interrupt.hpp"

namespace benchpair {
namespace {

constexpr std::size_t kShortSha = 12;

/// How much worse the head is, on the log scale.
double worsening(const Endpoint& endpoint, double ratio) {
  return std::log(ratio) * (endpoint.better == Direction::kLower ? 1 : -1);
}

class Bisection {
 public:
  Bisection(Request& request, const std::string& range, fs::path folder)
      : suite_(request.suite()), sources_(request.sources()), folder_(std::move(folder)) {
    const auto dots = range.find("..");
    if (dots == 0 || dots == std::string::npos || dots + 2 == range.size())
      throw InputError("bisect: expected GOOD..BAD, found {}", quote(range));
    const std::string good = sources_.head.at_revision(range.substr(0, dots)).commit();
    const std::string bad = sources_.head.at_revision(range.substr(dots + 2)).commit();
    commits_ = split(good + ' ' +
                     git().run({"rev-list", "--first-parent", "--ancestry-path", "--reverse",
                                good + ".." + bad}));
    if (commits_.size() < 2)
      throw InputError("bisect: in {}, BAD does not descend from GOOD", quote(range));
    surroundings_ = suite_.fingerprint + toolchain() + std::string(cli::version()) +
                    sources_.head.prefix().string();
    if (!suite_.fixtures.empty()) surroundings_ += sources_.head.tree();
    for (const auto& [file, stamp] : SharedPaths(sources_.head.folder(), suite_.share).stamps())
      surroundings_ += file + stamp;
  }

  int run() {
    const std::size_t last = commits_.size() - 1;
    const Analysis ends = measure(suite_, 0, last);
    write_result({}, report::text(ends, {.verbose = true}) + '\n');
    if (ends.verdict == Verdict::kFailure)
      throw RunError(
          "both ends must build and run before the commits between them can be searched");
    if (!choose_target(ends)) {
      write_result(
          {},
          "No slowdown between the two ends was confirmed, so there is nothing to search for.\n");
      return ends.verdict > Verdict::kPass ? kExitInconclusive : kExitPass;
    }
    const Suspects suspects = search_commits(
        last, [this](std::size_t base, std::size_t head) { return step(base, head); });
    if (suspects.is_confirmed && suspects.bad == suspects.good + 1) {
      write_result({}, fmt::format("\nThe culprit is {}\n  confirmed against its parent: {}\n",
                                   describe(suspects.bad, commits_.back().size()), last_change_));
      return kExitRegression;
    }
    std::string text = fmt::format(
        "\nThe slowdown {}. It lies in the range {}..{}:\n",
        suspects.is_confirmed ? "cannot be narrowed further, because commits do not build or run"
                              : "is spread out or unclear",
        commits_[suspects.good], commits_[suspects.bad]);
    for (std::size_t i = suspects.good + 1; i <= suspects.bad; ++i)
      text += "  " + describe(i) + '\n';
    write_result({}, text);
    return kExitInconclusive;
  }

 private:
  [[nodiscard]] Git git() const { return process::git_in(sources_.head.top()); }
  [[nodiscard]] std::string describe(std::size_t commit, std::size_t digits = kShortSha) const {
    return commits_[commit].substr(0, digits) + ' ' +
           one_line(
               git().run({"log", "-1", "--no-show-signature", "--format=%s", commits_[commit]}));
  }

  /// From an earlier run's artifact, where there is a whole one.
  [[nodiscard]] Analysis measure(const Suite& suite, std::size_t base, std::size_t head) const {
    const std::string setup = sha256(plan_of(suite) + surroundings_);
    const fs::path path =
        folder_ / fmt::format("{:.12}-{:.12}-{:.8}.json", commits_[base], commits_[head], setup);
    if (fs::exists(path)) {
      const Artifact saved = read_artifact(read_file(path), path);
      Analysis analysis = analyze(saved);
      // The ends may have failed for a reason that has since been cured.
      if (saved.complete && (analysis.verdict != Verdict::kFailure || head + 1 < commits_.size())) {
        log::info("resuming from " + path.string());
        return analysis;
      }
    }
    const Artifact artifact = compare(suite, {.base = sources_.head.at_revision(commits_[base]),
                                              .head = sources_.head.at_revision(commits_[head]),
                                              .fixtures = sources_.head});
    if (const Saved saved = save_artifact(artifact, path); !saved.problem.empty())
      log::warning(saved.problem + "; the search goes on, but cannot resume from this step");
    if (!artifact.complete)
      throw RunError("the artifacts so far are in {}; the same command resumes from them",
                     folder_.string());
    return analyze(artifact);
  }

  /// Narrows the suite to the metric that got worse most, if any surely did.
  bool choose_target(const Analysis& ends) {
    std::optional<ScenarioSpec> target;
    for (std::size_t i = 0; i < ends.scenarios.size(); ++i) {
      for (const auto& endpoint : ends.scenarios[i].endpoints) {
        if (endpoint.kind != Kind::kRatio || endpoint.verdict() < Verdict::kInconclusive ||
            !endpoint.interval)
          continue;
        const double change = worsening(endpoint, endpoint.estimate.value_or(1));
        if (std::min(worsening(endpoint, endpoint.interval->low),
                     worsening(endpoint, endpoint.interval->high)) <= 0 ||
            change <= whole_change_)
          continue;
        whole_change_ = change;
        target = suite_.scenarios[i];
        target->decision.gates = {{ends.scenarios[i].declared_name(endpoint),
                                   std::min(std::expm1(change / 2), 1000.0), endpoint.better}};
        target->decision.gates.front().exact = endpoint.exact;
        for (auto& rule : target->decision.benchmarks) rule.threshold.reset();
        target->decision.as<SequentialRules>().family = 1;
      }
    }
    if (target) suite_.scenarios = {*target};
    return target.has_value();
  }

  /// Half of the whole change is the threshold, so a short run settles most commits.
  std::optional<Step> step(std::size_t base, std::size_t head) {
    Suite suite = suite_;
    ScenarioSpec& spec = suite.scenarios.front();
    spec.budget_stretches = true;
    std::optional<Step> found;
    for (const double budget_share : {0.1, 0.4, 1.0}) {
      spec.decision.as<SequentialRules>().budget_seconds =
          budget_share * suite_.scenarios.front().decision.as<SequentialRules>().budget_seconds;
      const Analysis analysis = measure(suite, base, head);
      const auto& endpoints = analysis.scenarios.front().endpoints;
      const auto endpoint = std::ranges::find_if(endpoints, &Endpoint::gated);
      if (analysis.verdict == Verdict::kFailure || endpoint == endpoints.end() ||
          !endpoint->estimate)
        break;
      last_change_ = report::change(*endpoint);
      found = {worsening(*endpoint, *endpoint->estimate) / whole_change_,
               endpoint->verdict() != Verdict::kInconclusive};
      if (found->is_clear) break;
    }
    write_result({}, fmt::format("step {:.12} against {:.12}: {}\n", commits_[head], commits_[base],
                                 found ? last_change_ + (found->is_clear ? "" : ", a close call")
                                       : "skipped, as it does not build or run"));
    return found;
  }

  Suite& suite_;
  const Sources& sources_;
  fs::path folder_;
  Strings commits_;
  double whole_change_ = 0;
  std::string last_change_;
  /// All that a step depends on, beside its commits and its decision.
  std::string surroundings_;
};

}  // namespace

cli::Command bisect_command() {
  std::vector<cli::Flag> sides = side_flags();
  std::erase_if(sides, [](const cli::Flag& flag) { return flag.name.starts_with("base"); });
  return {
      "bench-run bisect",
      "Find the commit that brought a regression.",
      {"GOOD..BAD [--suite FILE] [OPTION...]", "GOOD..BAD [--build CMD] 'COMMAND' [OPTION...]"},
      cli::joined({suite_flags(),
                   sides,
                   flags_of_keys(FlagGroup::kMeasuring),
                   {{"output", "DIR",
                     "The folder for each step's artifact (default: reports/benchmarks/bisect)"},
                    {"report-only", "", "Exit 0 whatever is found"}}})};
}

int bisect_by_operand(const cli::Arguments& arguments) {
  if (arguments.operands().empty())
    throw InputError("name the commits, as in bench-run bisect v1.0..main");
  return bisect(arguments.with_first_operand_as("bisect"));
}

int bisect(const cli::Arguments& arguments) {
  arguments.forbid({"baseline", "base-directory", "shard", "keep"},
                   "cannot be combined with --bisect");
  if (arguments.text("protocol", "sequential") != "sequential")
    throw InputError("bisect always uses --protocol sequential");
  Request request(arguments, arguments.text("output"),
                  {{"protocol", {"sequential"}}, {"explain", {"never"}}});
  const fs::path folder = arguments.has("output") ? fs::path(arguments.required("output"))
                                                  : reports_folder() / "bisect";
  require_writable(folder / "artifact.json");
  const int code = Bisection(request, arguments.text("bisect"), folder).run();
  return arguments.has("report-only") ? kExitPass : code;
}

}  // namespace benchpair
