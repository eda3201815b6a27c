#include "runner/heap/counter.hpp"

namespace benchpair::heap {

Counter::Counter(ProcessSampler& sampler, const Metric& metric)
    : sampler_(sampler), metric_(metric), counters_(sampler.launcher().spec().traits().counters) {
  if (counters_ == Counters::kNone)
    throw RunError("{}", why_not_counted(counters_, HeapFigure::kAllocations));
  meter_ = counters_ == Counters::kGo    ? make_go_meter()
           : counters_ == Counters::kJvm ? make_jvm_meter()
                                         : make_process_meter(sampler.launcher());
}

bool Counter::takes_two_runs() const {
  return metric_.benchmark && counters_ != Counters::kJvm;
}

Takings Counter::run(Side side, bool is_longer, std::optional<HeapFigure> named) {
  const TemporaryFolder folder;
  Errand errand{side, folder.path(), named};
  Instruments instruments{.dress = [&](process::Command& command) {
    // What is drawn for each pair of times would only make a count vary.
    command.environment["BENCHPAIR_PADDING"] = "";
    if (const auto seed = command.environment.find("PYTHONHASHSEED");
        seed != command.environment.end() &&
        !sampler_.launcher().spec().environment.contains(seed->first))
      seed->second = "1";
    meter_->enter(command, errand);
  }};
  const bool inspects =
      counters_ == Counters::kMalloc && !std::exchange(was_inspected_[side], true);
  if (inspects) instruments.file_logs[side] = folder.path() / "files";
  const auto inspect = [&] {
    const auto log = inspects ? process::read_file_log(folder.path() / "files") : std::nullopt;
    if (log) meter_->inspect(errand, log->used);
  };
  Exercise exercise;
  try {
    sampler_.launcher().observe(instruments, [&] {
      exercise =
          sampler_.exercise(metric_, side, {is_longer, named ? most_named_calls_ : UINT64_MAX});
    });
  } catch (const SideFailure&) {
    inspect();
    throw;
  }
  inspect();
  if (!named && !exercise.readings.empty())
    ms_for_a_call_ = exercise.readings.back().ms / exercise.readings.back().calls;
  Takings takings = meter_->read(errand, exercise);
  counters_ = takings.counters;
  return takings;
}

HeapCount Counter::count(Side side) {
  HeapCount count{.run = run(side, true, std::nullopt).run,
                  .is_floored = counters_ == Counters::kGo};
  if (takes_two_runs()) count.shorter = run(side, false, std::nullopt).run;
  // So few that the stack of every allocation can be taken.
  constexpr double kMostNamed = 2e4;
  constexpr double kFewestNamed = 8;
  // Following Python's calls makes them a hundred times as slow.
  constexpr double kLongestNamedMs = 5;
  if (const auto each = count.figure(HeapFigure::kAllocations); each > 0) {
    const double calls =
        std::clamp(kLongestNamedMs / ms_for_a_call_, kFewestNamed / *each, kMostNamed / *each);
    most_named_calls_ =
        std::min(most_named_calls_, static_cast<std::uint64_t>(std::max(4.0, calls)));
  }
  return count;
}

Tally Counter::tally(Side side, HeapFigure figure) {
  Takings longer = run(side, true, figure);
  Takings shorter = takes_two_runs() ? run(side, false, figure) : Takings();
  if (!HeapCount{longer.run, shorter.run}.has_difference()) shorter = {.tallied_calls = 0};
  for (auto& [stack, total] : longer.tally) {
    const double each = std::max(total - shorter.tally[stack], 0.0) /
                        (longer.tallied_calls - shorter.tallied_calls);
    const double kept = shorter.tallied_calls > 0 ? each * (longer.tallied_calls - 1) : 0;
    total = figure == HeapFigure::kPeak ? std::max(total - kept, 0.0) : each;
  }
  return std::move(longer.tally);
}

}  // namespace benchpair::heap
