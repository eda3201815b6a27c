#pragma once

#include "common/json/document.hpp"
#include "runner/measures/launcher.hpp"

namespace benchpair {

/// One worker process, and our half of the protocol in docs/workers.md. Everything throws
/// SideFailure when the worker crashes, hangs, reports an error or answers out of turn.
class Worker {
 public:
  /// A supervisor runs one job at a time, so two live workers need one each.
  Worker(const Launcher& launcher, Side side, process::Supervisor& supervisor);

  [[nodiscard]] const Strings& workloads() const { return workloads_; }
  /// Whether it can load a second worker's script into its own process.
  [[nodiscard]] bool can_load() const { return can_load_; }
  /// Appends that script's workloads to this one's.
  void load(const process::Command& other);

  [[nodiscard]] std::string digest(std::size_t workload, Size size);
  /// Milliseconds for each call, over one batch.
  [[nodiscard]] double time(std::size_t workload, Size size, std::uint64_t repetitions);
  /// The repetitions that fill a batch once the workload is warm.
  [[nodiscard]] std::uint64_t calibrate(std::size_t workload, Size size);
  /// Several timings of the control workload.
  [[nodiscard]] Readings control();
  /// Runs the inputs in `folder` through the implementation, and returns the milliseconds.
  [[nodiscard]] double corpus(const fs::path& folder);

  /// Lets it exit, and runs `cleanup`.
  void finish();

 private:
  /// Sends a request, and returns what `read` makes of the reply.
  template <typename Read>
  auto ask(const std::string& request, Read read);
  [[nodiscard]] double ask_milliseconds(const std::string& request);

  const Launcher& launcher_;
  Side side_;
  process::Command command_;
  process::Running running_;
  Strings workloads_;
  bool can_load_ = false;
};

/// A worker was killed for taking too long.
class WorkerTimeout : public SideFailure {
  using SideFailure::SideFailure;
};

}  // namespace benchpair
