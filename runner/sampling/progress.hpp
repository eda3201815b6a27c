#pragma once

#include "common/support/clock.hpp"

namespace benchpair {

/// Shows how one scenario is getting on: a bar on a terminal, and a line now and then elsewhere.
class Progress {
 public:
  explicit Progress(std::string_view title, std::string_view activity = "measuring");
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// With `at_most`, the scenario may well end sooner.
  void update(std::size_t pairs, double seconds_left, bool at_most = false);

 private:
  std::string title_;
  bool on_terminal_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point shown_ = started_;
};

}  // namespace benchpair
