#pragma once

// Used inside the supervisor process only.

#include <atomic>
#include <thread>

#include "common/files/descriptor.hpp"
#include "runner/process/job.hpp"

namespace benchpair::process {

/// While it lives, gets us back on the CPU when a turn ends, without any privilege.
///
/// It asks the scheduler for a short slice, which since Linux 6.12 lets us in at once. Even so,
/// about one wake-up in 25 is put off until the next tick, milliseconds later, and those few long
/// turns triple the error of a short reading. Any other wake-up makes the scheduler choose again.
/// So a thread that does nothing wakes whenever we are late.
///
/// Children that were made earlier keep their own slice. None may be forked meanwhile.
class Punctuality {
 public:
  Punctuality();
  Punctuality(const Punctuality&) = delete;
  Punctuality& operator=(const Punctuality&) = delete;
  ~Punctuality();

  /// We mean to run again at that time.
  void expect_at(Clock::time_point time);
  /// We wait for nothing that is due at a time.
  void rest();

 private:
  Descriptor timer_;
  std::atomic<bool> is_over_ = false;
  std::thread nudger_;
};

}  // namespace benchpair::process
