#pragma once

// Used inside the supervisor process only.

#include <sys/types.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "common/files/descriptor.hpp"

namespace benchpair::process {

/// Follows what a process group does with its turns.
///
/// A turn that brought less CPU time than its length was either lost to a neighbour or spent
/// waiting. Only in the first case does the group still have a thread that could run.
class GroupWatch {
 public:
  struct Stretch {
    /// The CPU time; or the whole stretch, if the group was waiting at its end.
    double own_ms = 0;
    bool waiting = false;
  };

  /// `ours` are all the groups that the supervisor made.
  GroupWatch(pid_t group, std::vector<pid_t> ours);

  /// To be called before the group is stopped, after it was free to run for `length_ms`.
  [[nodiscard]] Stretch look(double length_ms);
  /// The same for a group on several CPUs, whose time is the whole stretch.
  [[nodiscard]] Stretch look_on_all_cpus(double length_ms);
  /// Those that could run at the last such look.
  [[nodiscard]] const std::vector<pid_t>& busy_threads() const { return busy_threads_; }
  /// All that the looks have seen.
  [[nodiscard]] double cpu_ms() const { return cpu_ms_; }
  /// A descendant has left the group, and so gets no stop signal.
  [[nodiscard]] bool escaped() const { return escaped_; }

 private:
  /// False if a process is gone, and its last CPU time with it.
  bool read_clocks();
  /// Finds the group's processes, and visits the folder of each of their threads.
  void survey(const std::function<void(const std::string&)>& visit);

  pid_t group_;
  std::vector<pid_t> ours_;
  /// Each process's CPU time at the last look.
  std::map<pid_t, double> members_;
  /// The `stat` file of the thread that was running last.
  Descriptor busy_thread_;
  std::vector<pid_t> busy_threads_;
  double cpu_ms_ = 0;
  bool escaped_ = false;
};

/// The threads of all the supervisor's descendants that run, or wait only for a CPU.
/// A `tracer` (0 for none) only stands in for a thread that it has stopped, and is no second one.
[[nodiscard]] std::size_t count_runnable_threads(pid_t tracer);

}  // namespace benchpair::process
