#include "runner/explain/profiler.hpp"

#include <algorithm>
#include <cmath>

#include "runner/explain/stack_tracer.hpp"

namespace benchpair::profiling {
namespace {

/// The first that knows a thread names its functions.
constexpr std::array kRuntimes{make_node_runtime, make_python_runtime, make_jvm_runtime,
                               make_native_runtime};

}  // namespace

Profiler::Profiler(ProcessSampler& sampler, const Scenario& record, std::size_t metric)
    : sampler_(sampler),
      metric_(record.metrics.at(metric)),
      profile_{.metric = metric, .sample_ms = kSampleNanoseconds / 1e6} {
  for (const auto make : kRuntimes) runtimes_.push_back(make());
}

Stack Profiler::stack_at(const Moment& moment) const {
  std::optional<Stack> stack;
  for (auto runtime = runtimes_.begin(); !stack; ++runtime) stack = (*runtime)->stack_at(moment);
  if (stack->empty()) return {};
  if (moment.state != FunctionKind::kFunction)
    stack->push_back({fmt::format("({})", name_of(moment.state)), moment.state});
  return *stack;
}

std::optional<StackCounts> Profiler::run(Side side) {
  // A side that picks its own number of calls is scaled to as many as the first run took this long
  // for.
  constexpr double kScaledRunMs = 1000;
  const TemporaryFolder folder;
  const fs::path log = folder.path() / "stacks";
  const auto dress = [&](process::Command& command) {
    for (const auto& runtime : runtimes_) runtime->enter(command, folder.path());
    const Strings tracer = stack_tracer_words(log);
    command.words.insert(command.words.begin(), tracer.begin(), tracer.end());
  };
  std::optional<Rehearsal> rehearsal;
  try {
    sampler_.launcher().observe({.dress = dress},
                                [&] { rehearsal = sampler_.rehearse(metric_, side); });
  } catch (const SideFailure&) {
    if (fs::exists(log) || fs::is_empty(folder.path())) throw;
    throw RunError("tracing is not allowed here");
  }
  if (!rehearsal) return std::nullopt;
  for (const auto& runtime : runtimes_) runtime->read(folder.path());
  std::map<std::size_t, double> counts;
  double all = 0;
  for (const auto& moment : read_stack_log(log)) {
    const Clock::time_point time{std::chrono::nanoseconds(moment.nanoseconds)};
    Stack stack = time >= rehearsal->began && time <= rehearsal->ended ? stack_at(moment) : Stack();
    const auto is_focus = [&](const Function& function) {
      return function.name.ends_with(rehearsal->focus);
    };
    if (std::ranges::none_of(stack, is_focus)) continue;
    counts[stacks_.index_of(std::move(stack))] += static_cast<double>(moment.count);
    all += static_cast<double>(moment.count);
  }
  double scale = 1;
  if (const auto call_ms = rehearsal->ms_per_call) {
    if (profile_.base.empty() && profile_.head.empty())
      profile_.calls =
          static_cast<std::uint64_t>(std::ceil(kScaledRunMs / std::max(*call_ms, 1e-9)));
    scale =
        *call_ms * static_cast<double>(profile_.calls) / (std::max(all, 1.0) * profile_.sample_ms);
  } else {
    profile_.calls = rehearsal->calls;
  }
  StackCounts seen;
  for (const auto& [stack, count] : counts) {
    seen.stacks.push_back(stack);
    seen.counts.push_back(static_cast<std::uint64_t>(std::llround(std::min(count * scale, 1e12))));
  }
  return seen;
}

bool Profiler::add_runs(Side first) {
  for (const Side side : {first, other(first)}) {
    auto seen = run(side);
    if (!seen) return false;
    (side == Side::kBase ? profile_.base : profile_.head).push_back(std::move(*seen));
  }
  return true;
}

Strings Profiler::hints() const {
  Strings all;
  for (const auto& runtime : runtimes_)
    std::ranges::move(runtime->hints(), std::back_inserter(all));
  return all;
}

}  // namespace benchpair::profiling
