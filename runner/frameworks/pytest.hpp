#pragma once

#include "runner/frameworks/flags.hpp"
#include "runner/frameworks/framework.hpp"
#include "runner/frameworks/plugin.hpp"

namespace benchpair::frameworks {

/// For either of pytest's two plugins.
class PytestDriver : public PluginDriver {
 public:
  using PluginDriver::PluginDriver;

  Listing list(Command command) override {
    process::prepend_to(command, "PYTHONPATH", context().scratch, ':');
    if (has_flag(command, "--benchmark-max-time")) command.environment["BENCHPAIR_OWN_TIME"] = "1";
    if (context().launcher.spec().measure == Measure::kPytestCodspeed)
      command.environment["BENCHPAIR_CODSPEED"] = "1";
    return list_through(with(command, {"-p", "benchpair_pytest"}), "::");
  }
};

[[nodiscard]] inline Framework under_pytest(Measure measure) {
  return {.measure = measure,
          .files = {.names = "test*.py|*_test.py|*_tests.py|bench*.py|*_bench*.py",
                    .marks = "benchmark(|benchmark.pedantic(|@benchmark|benchmark,|benchmark)|"
                             "benchmark:|mark.benchmark|mark.codspeed_benchmark",
                    .companions = "conftest.py",
                    .has_helpers_in_tests = true,
                    .finds_its_files = true},
          .drive = drive<PytestDriver>,
          .manner = {.shares_processes = true},
          .lists_by_running = true,
          .most_counted_calls = 256};
}

}  // namespace benchpair::frameworks
