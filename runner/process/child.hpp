#pragma once

// Used inside the supervisor process only.

#include <sys/types.h>
#include <unistd.h>

#include <functional>

#include "runner/process/job.hpp"

namespace benchpair::process {

/// Owns one command's life, in a process group of its own.
class Child {
 public:
  enum class Start { kRunning, kStoppedBeforeExec };

  Child(const Launch& launch, Start start);
  /// A stopped process that only burns CPU time.
  Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { kill(Ending::kCancelled); }

  /// Collects the exit if there is one.
  [[nodiscard]] bool has_ended();
  /// Sends SIGKILL, which also ends a stopped process, unless it has ended already.
  void kill(Ending why);
  void signal_group(int signal) const;

  [[nodiscard]] pid_t group() const { return pid_; }
  [[nodiscard]] Exit& exit() { return exit_; }

 private:
  void collect(int options);

  pid_t pid_ = -1;
  bool ended_ = false;
  /// Shared with the child, which leaves errno here when it cannot exec.
  volatile int* start_error_;
  Exit exit_;
};

/// As `exec` takes them. The strings must outlive the result.
[[nodiscard]] std::vector<char*> pointers_to(const Strings& strings);

/// Calls `visit` with the /proc folder of each of a process's threads, and returns its children.
std::vector<pid_t> children_of(pid_t pid,
                               const std::function<void(const std::string&)>& visit = {});
/// Every process below this one. The supervisor is a subreaper, so daemons count too.
[[nodiscard]] std::vector<pid_t> descendants(pid_t of = getpid());
/// Kills and reaps them all.
void kill_descendants();

}  // namespace benchpair::process
