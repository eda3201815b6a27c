#include "common/evidence/explanation.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "common/stats/distributions.hpp"

namespace benchpair {
namespace {

/// How often unchanged code may have a function named.
constexpr double kFalseNameRate = 0.02;
/// Two builds of the same code differ a little, and enough runs would show it. So a growth must be
/// this much of the whole, and of the function's own time.
constexpr double kLeastOfWhole = 0.01;
constexpr double kLeastOfOwn = 0.04;

/// Counts by a function's index.
using Tally = std::map<std::size_t, double>;

/// The function with the largest count, if that is more than half of `whole`.
std::optional<std::size_t> main_part(const Tally& tally, double whole) {
  const auto largest = std::ranges::max_element(tally, {}, &Tally::value_type::second);
  return largest != tally.end() && largest->second > whole / 2 ? std::optional(largest->first)
                                                               : std::nullopt;
}

/// The time that one function answers for: its own, that of the library functions which it calls,
/// and that of callees which only one side has. So a callee that was renamed, inlined or split off
/// is no growth.
struct Account {
  std::vector<PerSide<double>> runs;
  PerSide<double> sum;
  /// What the head has more, by the function that spent it.
  Tally spenders;
};

class Comparison {
 public:
  explicit Comparison(const Profile& profile)
      : profile_(profile), times_(profile.functions.size()), vias_(profile.functions.size()) {
    const std::vector<PerSide<double>> counts = summed_counts(profile);
    for (std::size_t i = 0; i < counts.size(); ++i) add_times(profile.stacks[i], counts[i]);
    std::vector<Account*> owners;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      Account& account = *owners.emplace_back(&accounts_[answering(profile.stacks[i])]);
      account.runs.resize(profile.base.size());
      for (const Side side : kSides) account.sum[side] += counts[i][side];
      account.spenders[spender(profile.stacks[i])] += counts[i].head - counts[i].base;
    }
    for (std::size_t run = 0; run < profile.base.size(); ++run) {
      for (const Side side : kSides) {
        const StackCounts& seen = (side == Side::kBase ? profile.base : profile.head)[run];
        for (std::size_t i = 0; i < seen.stacks.size(); ++i)
          owners[seen.stacks[i]]->runs[run][side] += static_cast<double>(seen.counts[i]);
      }
    }
  }

  [[nodiscard]] Explanation explanation() const {
    const double unit = worth_of_count(profile_);
    Explanation result{profile_.base.size(), {whole_.base * unit, whole_.head * unit}};
    result.figure = profile_.figure;
    if (result.runs < 2) return result;
    const auto candidates = std::ranges::count_if(accounts_, [&](const auto& entry) {
      return entry.second.sum.base + entry.second.sum.head >= kLeastOfWhole * whole_.base;
    });
    const double critical = stats::t_critical(
        1 - 2 * kFalseNameRate / static_cast<double>(std::max<std::ptrdiff_t>(candidates, 1)),
        static_cast<double>(result.runs - 1));
    Tally grown;
    for (const auto& [owner, account] : accounts_) {
      if (stands_out(account, critical)) share_out(account, grown);
    }
    double sum = 0;
    for (const auto& [function, count] : grown) {
      if (count < least_growth()) continue;
      result.functions.push_back(describe(function, count));
      sum += count;
    }
    for (auto& growth : result.functions)
      growth.share = std::min(1.0, growth.share / std::max(sum, whole_.head - whole_.base));
    std::ranges::stable_sort(result.functions, std::greater{}, &Growth::amount);
    return result;
  }

 private:
  using Stack = std::vector<std::size_t>;

  [[nodiscard]] FunctionKind kind(std::size_t function) const {
    return profile_.functions[function].kind;
  }
  [[nodiscard]] bool is_on(Side side, std::size_t function) const {
    return times_[function][side].total > 0;
  }

  /// The innermost function that is no library's; or else the innermost.
  [[nodiscard]] std::size_t spender(std::span<const std::size_t> stack) const {
    const auto own = std::find_if(stack.rbegin(), stack.rend(), [&](std::size_t function) {
      return kind(function) != FunctionKind::kLibrary;
    });
    return own != stack.rend() ? *own : stack.back();
  }

  /// The same among those that both sides have. All that have none share one account.
  [[nodiscard]] std::size_t answering(const Stack& stack) const {
    const std::size_t first = spender(stack);
    if (kind(first) != FunctionKind::kFunction) return first;
    const auto common = std::find_if(stack.rbegin(), stack.rend(), [&](std::size_t function) {
      return kind(function) == FunctionKind::kFunction && is_on(Side::kBase, function) &&
             is_on(Side::kHead, function);
    });
    return common != stack.rend() ? *common : profile_.functions.size();
  }

  void add_times(const Stack& stack, const PerSide<double>& counts) {
    const std::size_t own = spender(stack);
    const std::set<std::size_t> distinct(stack.begin(), stack.end());
    for (const Side side : kSides) {
      whole_[side] += counts[side];
      times_[own][side].self += counts[side];
      for (const std::size_t function : distinct) times_[function][side].total += counts[side];
    }
    const auto callee = std::find(stack.rbegin(), stack.rend(), own).base();
    if (kind(own) > FunctionKind::kLibrary && stack.size() > 1) {
      vias_[own][spender(std::span(stack).first(stack.size() - 1))] += counts.head - counts.base;
    } else if (callee != stack.end()) {
      vias_[own][*callee] += counts.head - counts.base;
    }
  }

  static double growth_of(const Account& account) { return account.sum.head - account.sum.base; }

  /// The heap has no noise of builds, and its gate may be for a rise of one in a million.
  [[nodiscard]] double least_growth() const {
    return kLeastOfWhole * (profile_.figure ? std::abs(whole_.head - whole_.base) : whole_.base);
  }

  [[nodiscard]] bool stands_out(const Account& account, double critical) const {
    const auto is_like_the_first = [&](const PerSide<double>& run) {
      return run.base == account.runs.front().base && run.head == account.runs.front().head;
    };
    if (profile_.figure && std::ranges::all_of(account.runs, is_like_the_first))
      return growth_of(account) > 0;
    if (growth_of(account) <= 0 || growth_of(account) < kLeastOfOwn * account.sum.base)
      return false;
    // Noise scales with the time taken, so plain differences vary most where the growth is largest.
    stats::Values relative;
    for (const auto& run : account.runs)
      relative.push_back((run.head - run.base) / std::max(run.head + run.base, 1.0));
    const stats::Summary changes = stats::summarize(relative);
    const auto runs = static_cast<double>(relative.size());
    // Counts are whole numbers, so a few runs can agree by chance.
    const double half_a_count = 0.5 * runs / (account.sum.base + account.sum.head);
    return changes.mean > critical * std::max(changes.sd, half_a_count) / std::sqrt(runs);
  }

  /// Among the spenders that grew, in proportion.
  static void share_out(const Account& account, Tally& grown) {
    double gross = 0;
    for (const auto& [function, count] : account.spenders) gross += std::max(count, 0.0);
    for (const auto& [function, count] : account.spenders) {
      if (count > 0) grown[function] += growth_of(account) * count / gross;
    }
  }

  [[nodiscard]] std::string replaced_by(std::size_t function) const {
    Tally removed;
    for (const auto& [owner, account] : accounts_) {
      if (!account.spenders.contains(function)) continue;
      for (const auto& [other, count] : account.spenders) {
        if (!is_on(Side::kHead, other)) removed[other] -= count;
      }
    }
    const auto largest = main_part(removed, times_[function].head.self / 5);
    return largest ? profile_.functions[*largest].name : "";
  }

  /// Its share is still a count.
  [[nodiscard]] Growth describe(std::size_t function, double count) const {
    const double unit = worth_of_count(profile_);
    Growth growth{
        .function = profile_.functions[function],
        .amount = count * unit,
        .share = count,
        .added = kind(function) == FunctionKind::kFunction && !is_on(Side::kBase, function)};
    const PerSide<FunctionTime>& times = times_[function];
    for (const Side side : kSides)
      growth.sides[side] = {times[side].self * unit, times[side].total * unit};
    if (growth.added) growth.replaces = replaced_by(function);
    if (const auto via = main_part(vias_[function], times.head.self - times.base.self))
      growth.via = profile_.functions[*via].name;
    return growth;
  }

  const Profile& profile_;
  /// All in counts, summed over the runs.
  PerSide<double> whole_;
  std::vector<PerSide<FunctionTime>> times_;
  std::vector<Tally> vias_;
  std::map<std::size_t, Account> accounts_;
};

}  // namespace

std::vector<PerSide<double>> summed_counts(const Profile& profile) {
  std::vector<PerSide<double>> counts(profile.stacks.size());
  for (const Side side : kSides) {
    for (const auto& run : side == Side::kBase ? profile.base : profile.head) {
      for (std::size_t i = 0; i < run.stacks.size(); ++i)
        counts[run.stacks[i]][side] += static_cast<double>(run.counts[i]);
    }
  }
  return counts;
}

double worth_of_count(const Profile& profile) {
  return (profile.figure ? 1 : profile.sample_ms) / static_cast<double>(profile.calls) /
         static_cast<double>(std::max<std::size_t>(profile.base.size(), 1));
}

Explanation explain(const Profile& profile) {
  return Comparison(profile).explanation();
}

}  // namespace benchpair
