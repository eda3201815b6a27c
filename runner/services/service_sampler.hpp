#pragma once

#include "runner/measures/metric_table.hpp"
#include "runner/measures/process_sampler.hpp"
#include "runner/measures/report_clock.hpp"
#include "runner/measures/session.hpp"

namespace benchpair {

/// A server and its client. Each sample is one start of the server: it is warmed up, and then gives
/// the mean of some rounds of the client. So one lucky process counts once.
class ServiceSampler : public ProcessSampler {
 public:
  explicit ServiceSampler(Launcher launcher)
      : launcher_(std::move(launcher)), spec_(launcher_.spec()) {}

  /// Finds how often the client should run, which then stays the same on both sides.
  void start(Scenario& record) override;
  void sample(Scenario& record, Batch batch) override;
  std::string probe(Side side) override;
  Launcher& launcher() override { return launcher_; }
  std::optional<Rehearsal> rehearse(const Metric& metric, Side side) override;

 private:
  /// Some runs of the client against one side.
  struct Round {
    /// On the host's stopwatch.
    double ms = 0;
    double server_cpu_ms = 0;
    double server_peak_bytes = 0;
    /// Of its last run.
    std::string output;
    process::Exit exit;
  };
  using Values = std::vector<std::pair<Metric, Reading>>;

  /// With two sides, in lockstep. Returns once the servers are ready.
  [[nodiscard]] std::unique_ptr<Session> start_servers(const std::vector<Side>& sides,
                                                       const process::Conditions& conditions);
  /// One for each of the session's sides. Throws SideFailure.
  std::vector<Round> ask(Session& session, const std::string& request) const;
  std::vector<Round> run_round(Session& session) const;
  [[nodiscard]] Values values_of(const Pair& pair, Side side, const Round& round);
  [[nodiscard]] std::string checksum_of(Side side, const Round& round) const;
  void take_samples(Scenario& record, Pair& pair, Session& session);

  Launcher launcher_;
  const ScenarioSpec& spec_;
  TemporaryFolder scratch_;
  MetricTable table_;
  ReportClock clock_;
  std::uint64_t runs_in_round_ = 1;
  std::uint64_t rounds_ = 1;
};

}  // namespace benchpair
