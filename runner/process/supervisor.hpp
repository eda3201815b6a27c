#pragma once

#include <sys/types.h>

#include "common/files/descriptor.hpp"
#include "runner/process/job.hpp"

namespace benchpair::process {

/// A small forked process that starts, times and reaps commands for us, one job at a time.
///
/// It exists for two reasons. A child's peak memory starts at its parent's, so the parent must
/// stay small: make a measuring supervisor early. And when we die, even by SIGKILL, somebody must
/// be left to kill the children.
class Supervisor {
 public:
  Supervisor();
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  /// Returns once every process that it started is gone.
  ~Supervisor();

  void start(const Job& job);
  /// An order that comes after the job is over is ignored.
  void order(const Order& order);
  void cancel() { order({}); }
  [[nodiscard]] pid_t pid() const { return pid_; }
  /// Readable once there is a report.
  [[nodiscard]] int descriptor() const { return socket_.get(); }
  [[nodiscard]] Report report();

 private:
  Descriptor socket_;
  pid_t pid_ = -1;
};

/// The supervisor for everything that is not measured.
[[nodiscard]] Supervisor& chores();
/// The one for commands whose descendants live on. Any other job there would end them.
[[nodiscard]] Supervisor& keeper();

}  // namespace benchpair::process
