#pragma once

#include "common/cli/command_line.hpp"
#include "common/json/writer.hpp"
#include "runner/corpus/bucket.hpp"

namespace benchpair {

/// What both implementations made of some inputs.
struct Contest {
  PerSide<Answers> answers;
  /// By the input's index, where they disagree.
  std::map<std::size_t, Bucket> buckets;
};

/// The two implementations that a corpus tool compares.
class Rivals {
 public:
  /// Reads --reject and --canonicalize.
  Rivals(Launcher launcher, const cli::Arguments& arguments);

  [[nodiscard]] Contest contest(InputSpan inputs);
  [[nodiscard]] Implementation& operator[](Side side) {
    return side == Side::kBase ? base_ : head_;
  }
  [[nodiscard]] Launcher& launcher() { return launcher_; }

 private:
  void confirm(InputSpan inputs, Contest& contest);
  void drop_equivalent(Contest& contest);

  Launcher launcher_;
  Implementation base_;
  Implementation head_;
  std::string canonicalizer_;
};

/// A helper command as one side of a scenario, run in the current folder.
class Helper {
 public:
  Helper(const std::string& command, const ScenarioSpec& like, Measure measure,
         const std::string& rejection);
  [[nodiscard]] Answers answer(InputSpan inputs) { return answer_all(implementation_, inputs); }

 private:
  ScenarioSpec spec_;
  Launcher launcher_;
  Implementation implementation_;
};

inline constexpr const char* kDefaultRejection = "ERROR";

/// Writes `input`, `bucket`, `base` and `head`.
void write_disagreement(json::Writer& out, std::string_view input, const Contest& contest,
                        std::size_t index);

}  // namespace benchpair
