// Native code and Python, through the preloaded library; and Node, through our script in it.

#include <algorithm>

#include "common/support/inert.hpp"
#include "runner/heap/blind_spots.hpp"
#include "runner/heap/node_trace.hpp"
#include "runner/heap/preloaded.hpp"

namespace benchpair::heap {
namespace {

class ProcessMeter : public Meter {
 public:
  explicit ProcessMeter(const Launcher& launcher)
      : launcher_(launcher),
        is_benchmark_(launcher.spec().traits().harness != Harness::kCommand),
        is_node_alone_(launcher.spec().traits().counters == Counters::kNode) {}

  void enter(process::Command& command, const Errand& errand) override {
    // A stack takes some microseconds in native code, and longer in Node.
    constexpr double kMostNative = 3e5;
    constexpr double kMostInNode = 3e3;
    constexpr double kShortestInterval = 64;
    const auto stride = static_cast<std::int64_t>(1 + most_allocations_ / kMostNative);
    if (!is_node_alone_) preload(command, errand.folder, is_benchmark_, errand.named ? stride : 0);
    count_in_node(command, errand.folder, is_benchmark_,
                  errand.named ? std::max(kShortestInterval, most_bytes_ / kMostInNode) : 0);
  }

  void inspect(const Errand& errand, const process::UsedFiles& used) const override {
    fs::path unseen;
    std::set<fs::path> counted;
    for (const Account& process : read_accounts(errand.folder))
      counted.insert(process.program.data());
    for (const auto& [file, use] : used) {
      // What only starts a benchmark, such as a package manager, is outside its timed part.
      const bool is_launcher =
          is_benchmark_ && use.executed_version &&
          !is_within(file, fs::weakly_canonical(launcher_.folders().tops()[errand.side]));
      if (is_launcher) continue;
      refuse_if(errand, file, what_hides_in(file, use.executed_version.has_value()));
      if (use.executed_version && !counted.contains(file) && ElfFile::open(file) &&
          !file.filename().native().starts_with("ld-"))
        unseen = file;
    }
    // A sanitizer in another file is the better reason.
    if (!unseen.empty()) refuse_if(errand, unseen, kNotLoaded);
  }

  Takings read(const Errand& errand, const Exercise& exercise) override {
    std::vector<Trace> traces = read_node_traces(errand.folder);
    const std::size_t of_node = traces.size();
    std::vector<Account> processes;
    if (!is_node_alone_) {
      traces.push_back(read_book(errand.folder, symbols_));
      processes = read_accounts(errand.folder);
    }
    Takings takings = is_benchmark_ ? of_timed_part(errand, exercise, traces, of_node, processes)
                                    : of_whole(errand, traces, of_node, processes);
    takings.tallied_calls = takings.run.calls;
    // Of what comes before a timed part, much more is borne.
    double before = 0;
    for (const Account& process : processes)
      before += static_cast<double>(process.allocations) / 100;
    most_allocations_ =
        std::max({most_allocations_, before,
                  takings.run[HeapFigure::kAllocations].value_or(0) / takings.run.calls});
    most_bytes_ = std::max(most_bytes_, takings.run[HeapFigure::kAllocated].value_or(0));
    if (takings.counters == Counters::kNode)
      takings.run[HeapFigure::kAllocations] = takings.run[HeapFigure::kPeak] = std::nullopt;
    return takings;
  }

 private:
  static constexpr const char* kNotLoaded =
      "did not load our library; it is setuid, or was started without LD_PRELOAD";

  void refuse_if(const Errand& errand, const fs::path& file, const std::string& why) const {
    if (!why.empty())
      throw SideFailure(
          errand.side,
          fmt::format("runs {}, which {}",
                      quote(replace_all(launcher_.neutral(file.native()), "{dir}/", "")), why));
  }

  [[nodiscard]] Takings of_timed_part(const Errand& errand, const Exercise& exercise,
                                      const std::vector<Trace>& traces, std::size_t of_node,
                                      const std::vector<Account>& processes) const {
    for (std::size_t i = 0; i < traces.size(); ++i) {
      const TimedPart part = find_timed_part(traces[i].marks, exercise);
      if (part.windows.empty()) continue;
      if (i >= of_node) {
        const Account& process = processes.at(traces[i].marks[part.windows.front().begin].process);
        if (is_node(process)) break;
        refuse_if(errand, process.program.data(),
                  what_hides_in(process) + what_hides_in(process.program.data(), true));
      }
      return {.run = totals_of(traces[i], part),
              .counters = i < of_node ? Counters::kNode : Counters::kMalloc,
              .tally = errand.named ? tally_of(traces[i], part, *errand.named) : Tally()};
    }
    throw SideFailure(errand.side,
                      "gave a time that no readings of the system's clocks add up to, so its timed "
                      "part cannot be found");
  }

  [[nodiscard]] Takings of_whole(const Errand& errand, std::vector<Trace>& traces,
                                 std::size_t of_node, const std::vector<Account>& processes) const {
    if (processes.empty())
      refuse_if(errand, launcher_.command(errand.side).words.front(), kNotLoaded);
    std::int64_t allocations = 0;
    std::int64_t allocated = 0;
    for (const Account& process : processes) {
      if (is_node(process)) continue;
      refuse_if(errand, process.program.data(), what_hides_in(process));
      allocations += process.allocations;
      allocated += process.allocated;
    }
    if (of_node == 0 && std::ranges::any_of(processes, is_node))
      refuse_if(errand, "node", "was started without NODE_OPTIONS");
    for (const Trace& trace : std::span(traces).first(of_node)) {
      if (trace.marks.empty())
        refuse_if(errand, "node", "was ended before it could tell its count");
      allocated += trace.marks.back().allocated;
    }
    const auto largest = std::ranges::max_element(processes, {}, &Account::peak);
    Takings takings{.run = {1, {allocations, allocated, largest->peak}},
                    .counters = of_node > 0 ? Counters::kNode : Counters::kMalloc};
    for (Event& event : traces.back().events) {
      if (of_node > 0 && is_node(processes.at(event.process))) event.stack = 0;
    }
    for (const Trace& trace : errand.named ? std::span(traces) : std::span<Trace>()) {
      for (const auto& [stack, sum] :
           tally_between(trace, 0, INT64_MAX, *errand.named,
                         static_cast<std::uint32_t>(largest - processes.begin())))
        takings.tally[stack] += sum;
    }
    return takings;
  }

  const Launcher& launcher_;
  bool is_benchmark_;
  bool is_node_alone_;
  KnownSymbols symbols_;
  /// In any call, and in any timed part, so far.
  double most_allocations_ = 0;
  double most_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Meter> make_process_meter(const Launcher& launcher) {
  return std::make_unique<ProcessMeter>(launcher);
}

}  // namespace benchpair::heap
