#include <algorithm>
#include <set>

#include "analyzer/history/history.hpp"

namespace benchpair::history {
namespace {

/// The worst stretch without a regression, if it is surely slower, and by half a threshold or more.
std::optional<Creep> find_creep(const std::vector<Step>& steps, Direction better) {
  constexpr std::size_t kFewestSteps = 3;
  const auto worsening = [&](const Creep& creep) {
    return creep.change.log_ratio * (better == Direction::kLower ? 1 : -1);
  };
  Creep worst;
  Creep stretch;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (worsening(stretch) <= 0) stretch = {i};
    stretch = steps[i].verdict == Verdict::kRegression
                  ? Creep{}
                  : Creep{stretch.first, stretch.count + 1, stretch.change.plus(steps[i].change)};
    if (stretch.count >= kFewestSteps && worsening(stretch) > worsening(worst)) worst = stretch;
  }
  const bool matters =
      worsening(worst) > std::max(worst.change.half_width, std::log1p(steps.back().threshold / 2));
  return matters ? std::optional(worst) : std::nullopt;
}

/// Steps in the order of time, of which each is handed out once.
class Links {
 public:
  explicit Links(const std::vector<Step>& steps) : steps_(steps) {
    for (std::size_t i = 0; i < steps.size(); ++i) {
      unused_.insert(i);
      if (!steps[i].trees.base.empty()) leaving_[steps[i].trees.base].insert(i);
    }
  }

  [[nodiscard]] bool is_unused(std::size_t step) const { return unused_.contains(step); }

  Chain follow(std::size_t start) {
    Chain chain;
    for (std::optional<std::size_t> next = start; next;
         next = onward_from(chain.steps.back().trees.head)) {
      unused_.erase(*next);
      leaving_[steps_[*next].trees.base].erase(*next);
      const Change before = chain.steps.empty() ? Change{} : chain.steps.back().total;
      chain.steps.emplace_back(steps_[*next]).total = before.plus(steps_[*next].change);
    }
    return chain;
  }

  /// Of several ways on, the first that goes further; or else the newest.
  std::optional<std::size_t> onward_from(const std::string& tree) {
    const auto& choices = leaving_[tree];
    if (choices.empty()) return std::nullopt;
    const auto further = std::ranges::find_if(
        choices, [&](std::size_t step) { return !leaving_[steps_[step].trees.head].empty(); });
    return further != choices.end() ? *further : *choices.rbegin();
  }

 private:
  const std::vector<Step>& steps_;
  std::set<std::size_t> unused_;
  std::map<std::string, std::set<std::size_t>> leaving_;
};

/// Without comparisons of a tree with itself, and with only the newest of repeated runs.
std::vector<Step> distinct_in_time(std::vector<Step> steps) {
  std::ranges::stable_sort(steps, {}, &Step::created_at);
  std::ranges::reverse(steps);
  std::set<std::pair<std::string, std::string>> seen;
  std::erase_if(steps, [&](const Step& step) {
    return !step.trees.base.empty() && (step.trees.base == step.trees.head ||
                                        !seen.emplace(step.trees.base, step.trees.head).second);
  });
  std::ranges::reverse(steps);
  return steps;
}

}  // namespace

void chain_steps(std::vector<Step> steps, Trend& trend) {
  trend.side_runs = steps.size();
  steps = distinct_in_time(std::move(steps));
  std::set<std::string> reached;
  for (const auto& step : steps) reached.insert(step.trees.head);
  std::set<std::string> chained;
  Links links(steps);
  // First from the trees that no run leads to. What is left then lies on a cycle, as after a
  // revert.
  for (const bool roots_only : {true, false}) {
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const std::string& base = steps[i].trees.base;
      const bool is_later =
          !base.empty() && (chained.contains(base) || (roots_only && reached.contains(base)));
      if (is_later || !links.is_unused(i)) continue;
      Chain& chain = trend.chains.emplace_back(links.follow(links.onward_from(base).value_or(i)));
      for (const auto& step : chain.steps) chained.insert({step.trees.base, step.trees.head});
      chain.creep = find_creep(chain.steps, trend.better);
      trend.side_runs -= chain.steps.size();
    }
  }
  std::ranges::stable_sort(trend.chains, {},
                           [](const Chain& chain) { return chain.steps.front().created_at; });
}

}  // namespace benchpair::history
