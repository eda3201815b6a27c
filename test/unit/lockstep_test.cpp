// Two real processes take turns. Nothing here depends on how fast they run.

#include "common/process/affinity.hpp"
#include "common/process/run.hpp"
#include "test/unit/support.hpp"

namespace benchpair::test {
namespace {

process::Command workload(const Strings& steps) {
  process::Command command{.words = {BENCHPAIR_WORKLOAD}};
  command.words.insert(command.words.end(), steps.begin(), steps.end());
  return command;
}

std::vector<process::Outcome> take_turns(const process::Command& first,
                                         const process::Command& second) {
  const std::array commands{first, second};
  return process::Running(process::chores(), commands, {.cpus = {process::allowed_cpus().back()}})
      .finish();
}

TEST(Lockstep, EachSideWorksOnlyBetweenBeingResumedAndTheOthersTurn) {
  const TemporaryFolder folder;
  const std::string file = folder.path() / "trace";
  take_turns(workload({"trace", file, "a", "50000"}), workload({"trace", file, "b", "50000"}));
  const std::string trace = read_file(file);
  int handed_over = 0;
  int cut_in = 0;
  for (std::size_t i = 1; i < trace.size(); ++i) {
    if (std::tolower(trace[i]) == std::tolower(trace[i - 1])) continue;
    ++(std::isupper(trace[i]) != 0 ? handed_over : cut_in);
  }
  EXPECT_GT(handed_over, 10) << trace;
  // A stop may land inside a write, which then ends in the other side's turn.
  EXPECT_LT(cut_in, handed_over / 2) << trace;
}

}  // namespace
}  // namespace benchpair::test
