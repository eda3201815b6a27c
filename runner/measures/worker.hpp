#pragma once

#include "common/json/document.hpp"
#include "runner/measures/metric_table.hpp"
#include "runner/measures/session.hpp"

namespace benchpair {

/// One worker process, and our half of the protocol in docs/workers.md. Everything throws
/// SideFailure when the worker crashes, hangs, reports an error or answers out of turn.
class Worker {
 public:
  /// What `calibrate` aims at.
  static constexpr double kBatchMs = 8;

  /// A supervisor runs one job at a time, so two live workers need one each.
  Worker(const Launcher& launcher, Side side, process::Supervisor& supervisor);
  /// Two workers, in the order given, that take turns whenever both have been asked.
  [[nodiscard]] static std::vector<Worker> in_lockstep(const Launcher& launcher,
                                                       const std::vector<Side>& sides,
                                                       const process::Conditions& conditions);

  [[nodiscard]] Side side() const { return side_; }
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
  /// Runs the inputs in `folder` through the implementation, and returns the milliseconds.
  [[nodiscard]] double corpus(const fs::path& folder);

  // Requests in two steps, so that the other worker can be asked in between.
  void begin_batch(std::size_t workload, Size size, std::uint64_t repetitions);
  void begin_control();
  void begin_digest(std::size_t workload, Size size);
  [[nodiscard]] std::string end_digest();
  /// The milliseconds of the whole batch.
  [[nodiscard]] Reading end_timing();
  /// In lockstep, how that went.
  [[nodiscard]] const process::Exit& latest() const { return session_->running().exit(place_); }

  /// Lets it exit, with its partner in lockstep, and runs `cleanup`.
  void finish();

 private:
  Worker(std::shared_ptr<Session> session, std::size_t place);

  void tell(const std::string& request) { session_->running().tell(place_, request); }
  /// Returns what `read` makes of the next reply.
  template <typename Read>
  auto hear(Read read);
  void hear_hello();

  std::shared_ptr<Session> session_;
  std::size_t place_;
  Side side_;
  bool has_spoken_ = false;
  Strings workloads_;
  bool can_load_ = false;
};

/// A worker was killed for taking too long.
class WorkerTimeout : public SideFailure {
  using SideFailure::SideFailure;
};

}  // namespace benchpair
