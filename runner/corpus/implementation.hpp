#pragma once

#include "runner/corpus/corpus.hpp"
#include "runner/measures/worker.hpp"

namespace benchpair {

/// `kMisaligned`: a line filter gave no line, or several, for the input.
enum class Reception { kAccepted, kRejected, kCrash, kTimeout, kMisaligned };
template <>
struct Names<Reception> {
  static constexpr std::array kValues{"accepted", "rejected", "crash", "timeout", "misaligned"};
};

struct Answer {
  Reception status = Reception::kAccepted;
  /// The output, or what went wrong.
  std::string text;

  bool operator==(const Answer&) const = default;
  [[nodiscard]] bool is_fault() const { return status >= Reception::kCrash; }
};
using Answers = std::vector<Answer>;
using InputSpan = std::span<const std::string_view>;

/// One pass of one implementation over some inputs.
struct Pass {
  /// One for each input, unless there is a fault.
  Answers answers;
  std::optional<Answer> fault;
  /// How many lines a filter gave before its fault.
  std::size_t lines_given = 0;
  double milliseconds = 0;
};

/// One side of a corpus tool: a line filter, or a worker's `transform`.
class Implementation {
 public:
  /// A filter's line that starts with `rejection` rejects its input.
  Implementation(const Launcher& launcher, Side side, std::string rejection);

  /// The one entry point, timed or not. A worker's process lives on until `restart`.
  [[nodiscard]] Pass pass(InputSpan inputs);
  void restart();

  [[nodiscard]] Side side() const { return side_; }
  [[nodiscard]] bool is_filter() const { return launcher_.spec().measure != Measure::kWorker; }

 private:
  [[nodiscard]] Pass pass_through_filter(InputSpan inputs);
  [[nodiscard]] Pass pass_through_worker(InputSpan inputs);

  const Launcher& launcher_;
  Side side_;
  std::string rejection_;
  TemporaryFolder folder_;
  process::Supervisor supervisor_;
  std::optional<Worker> worker_;
};

/// An answer for every input. Inputs that crash or hang the implementation, or make it lose or add
/// lines, are isolated by halving. Throws RunError when it fails on everything.
[[nodiscard]] Answers answer_all(Implementation& implementation, InputSpan inputs);

/// As `answer_all`, but a filter's pass counts only if the reverse order gives the same answers.
/// That exposes a lost line which an added one made up for.
[[nodiscard]] Answers answer_with_care(Implementation& implementation, InputSpan inputs);

}  // namespace benchpair
