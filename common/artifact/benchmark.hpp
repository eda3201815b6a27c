#pragma once

#include <map>
#include <optional>

#include "common/artifact/side.hpp"
#include "common/support/names.hpp"
#include "common/support/text.hpp"

namespace benchpair {

/// On which sides a benchmark was found.
enum class Presence {
  kBoth,
  kAdded,
  kRemoved,
  /// The base runs it, and the head tells its framework to skip it.
  kSkippedByHead,
  /// The base does not run it either.
  kSkipped,
  /// By the suite's `benchmarks`.
  kExcluded,
  /// Both have it, but not in units that convert, or not in every run.
  kIncomparable,
  /// The budget had no room for its pairs.
  kOutOfTime
};
template <>
struct Names<Presence> {
  static constexpr std::array kValues{"both",    "added",    "removed",      "skipped-by-head",
                                      "skipped", "excluded", "incomparable", "out-of-time"};
};

/// How a framework's benchmark was made to give the figure of its harness's own run.
struct Calibration {
  /// In each process, after any that its author asked for.
  double warm_up_ms = 0;
  /// The last of the benchmarks or tests that ran before it in each process.
  Strings context;
  /// Its untimed work left room for few iterations.
  bool is_mostly_untimed = false;
  /// Untimed runs of each side alone, in the harness's own way and in ours. Each is the ms of one
  /// call, or whatever else `cost_of` makes of the benchmark's time.
  PerSide<std::vector<double>> harness;
  PerSide<std::vector<double>> ours;
};

/// One named piece of work of a framework or a worker, or one file whose size is taken.
struct Benchmark {
  std::string name;
  Presence presence = Presence::kBoth;
  /// Of one that has no metrics: what a gate would select it by. Empty if it was never run.
  Strings quantities;
  /// Where each side ran its own benchmark files: none that it depends on differs.
  bool is_untouched = false;
  std::optional<Calibration> calibration;
};

/// Whose benchmark files the two sides ran.
enum class BenchmarkText { kSame, kHead, kBase, kOwn };
template <>
struct Names<BenchmarkText> {
  static constexpr std::array kValues{"same", "head", "base", "own"};
};

/// A scenario's benchmarks, each name once, in the order in which they were met.
class Benchmarks {
 public:
  /// Adds it if it is new.
  std::size_t index_of(const std::string& name) {
    const auto [place, is_new] = indexes_.try_emplace(name, all_.size());
    if (is_new) all_.push_back({name});
    return place->second;
  }
  Benchmark& named(const std::string& name) { return all_[index_of(name)]; }

  [[nodiscard]] bool has(const std::string& name) const { return indexes_.contains(name); }
  [[nodiscard]] const Benchmark& at(std::size_t index) const { return all_.at(index); }
  [[nodiscard]] const Benchmark& at(const std::string& name) const { return at(indexes_.at(name)); }
  [[nodiscard]] std::size_t size() const { return all_.size(); }
  [[nodiscard]] bool empty() const { return all_.empty(); }
  [[nodiscard]] auto begin() const { return all_.begin(); }
  [[nodiscard]] auto end() const { return all_.end(); }

 private:
  std::vector<Benchmark> all_;
  std::map<std::string, std::size_t> indexes_;
};

}  // namespace benchpair
