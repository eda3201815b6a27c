#pragma once

// A sampler that makes its times up, and a clock to go with them.

#include "runner/sampling/protocols.hpp"
#include "test/unit/support.hpp"

namespace benchpair::test {

/// How the head differs from a base that computes for `base_ms`.
struct Program {
  double base_ms = 100;
  double work = 1;
  /// The change that lockstep shows, if it is not `work`.
  std::optional<double> work_in_lockstep;
  double sleep_ms = 0;
  double noise = 0.002;
  /// What lockstep would cancel.
  double consecutive_noise = 0;
  /// The factor by which other work on the CPU stretches wall time.
  double neighbour = 1;
  /// Tampers with each pair, given how many came before.
  std::function<void(Pair&, std::size_t)> twist = [](Pair&, std::size_t) {};
  std::uint64_t seed = 1;
  /// In a framework, the calls behind a reading.
  std::uint64_t calls = 1000;
  /// In a framework, whether it is seen to touch a change.
  std::optional<bool> reached;
  /// What it takes before it can have more than a spot check.
  double preparing_seconds = 0;
  /// In a framework, the figures that were found before the pairs.
  std::optional<Calibration> calibration;
};

/// Under `exit` it runs one program; under a framework's measure, each as a benchmark.
class FakeSampler : public Sampler {
 public:
  explicit FakeSampler(std::vector<Program> programs)
      : programs_(std::move(programs)), random_(programs_.front().seed) {}

  void start(Scenario& record) override {
    if (record.measure == "exit") {
      record.metrics = {{"wall", "wall", "ms"}, {"cpu", "cpu", "ms"}};
      return;
    }
    record.metrics.clear();
    record.reach.changes = {{"parse", true}, {"print", true}, {"table.txt"}};
    for (std::size_t i = 0; i < programs_.size(); ++i) {
      record.parts.push_back(std::to_string(i));
      record.metrics.push_back({.name = std::to_string(i),
                                .quantity = "time",
                                .unit = "ms",
                                .repetitions = programs_[i].calls,
                                .part = i});
      if (programs_[i].calibration) {
        record.metrics.back().benchmark = record.benchmarks.index_of(record.parts.back());
        record.benchmarks.named(record.parts.back()).calibration = programs_[i].calibration;
      }
      const auto& reached = programs_[i].reached;
      record.reach.touched.push_back(
          reached ? std::optional(std::vector<std::size_t>(*reached ? 1 : 0)) : std::nullopt);
    }
  }
  [[nodiscard]] bool shares_processes() const override { return shared_start_ms > 0; }
  [[nodiscard]] bool is_prepared(std::size_t part) const override {
    return programs_[part].preparing_seconds == 0;
  }
  void prepare(const std::vector<std::size_t>& parts, double seconds) override {
    for (const std::size_t part : parts) {
      double& needed = programs_[part].preparing_seconds;
      const double spent = std::clamp(seconds, 0.0, needed);
      clock_ += spent;
      seconds -= spent;
      needed -= spent;
    }
  }
  void sample(Scenario& record, Batch batch) override {
    clock_ += 2 * shared_start_ms / 1000;
    for (Pair* pair : batch) {
      EXPECT_TRUE(pair->phase == Phase::kSpot || is_prepared(pair->part));
      for (const Side side : order_of(record, *pair))
        pair->samples[side] = run(record, *pair, side);
      programs_[pair->part].twist(*pair, record.pairs.size() - 1);
    }
  }
  [[nodiscard]] double now() const override { return clock_; }

  /// Above zero, the benchmarks share a process that takes so long to start.
  double shared_start_ms = 0;

 private:
  Sample run(const Scenario& record, const Pair& pair, Side side) {
    const Program& program = programs_[pair.part];
    const double work =
        pair.lockstep ? program.work_in_lockstep.value_or(program.work) : program.work;
    const double noise = std::hypot(program.noise, pair.lockstep ? 0 : program.consecutive_noise);
    const double cpu =
        program.base_ms * (side == Side::kHead ? work : 1) * std::exp(noise * normal(random_));
    const double sleep = side == Side::kHead ? program.sleep_ms : 0;
    const double wall = cpu * program.neighbour + sleep;
    clock_ += wall / 1000;
    // Half of a wait falls in the other side's turns.
    const Span span = pair.lockstep ? Span{cpu, cpu + sleep / 2, sleep / 2} : Span{wall};
    if (record.measure != "exit")
      return {.values = {{pair.lockstep ? span.own_ms : wall}},
              .spans = {span},
              .first_metric = pair.part};
    return {.values = {pair.lockstep ? Readings{} : Readings{wall}, {cpu}}, .spans = {span}};
  }

  std::vector<Program> programs_;
  stats::Random random_;
  double clock_ = 0;
};

/// One scenario for each program.
inline std::vector<Scenario> collect_all(const Decision& decision,
                                         const std::vector<Program>& programs,
                                         bool budget_stretches = true) {
  std::vector<Scenario> records(programs.size(), scenario_of({}, decision));
  std::vector<Task> tasks;
  for (std::size_t i = 0; i < programs.size(); ++i) {
    records[i].cpus = {0};
    tasks.push_back({&records[i], i, budget_stretches, [&programs, i] {
                       return std::make_unique<FakeSampler>(std::vector{programs[i]});
                     }});
  }
  Ledger ledger;
  collect(tasks, ledger);
  return records;
}

inline Scenario collected(const Decision& decision, const Program& program = {}) {
  return collect_all(decision, {program}).front();
}

inline Decision paired(Pairing pairing) {
  return {.rules = SequentialRules{}, .pairing = pairing, .threshold = 0.05, .precision = {}};
}

/// One scenario, with a benchmark for each program.
struct Framework {
  Decision decision = paired(Pairing::kAuto);
  bool budget_stretches = true;
  double shared_start_ms = 0;

  [[nodiscard]] Scenario run(const std::vector<Program>& programs) const {
    Scenario record{.name = "suite", .measure = "go", .cpus = {0}, .decision = decision};
    record.decision.gates = {{"time"}};
    Ledger ledger;
    collect({{&record, 1, budget_stretches,
              [&] {
                auto sampler = std::make_unique<FakeSampler>(programs);
                sampler->shared_start_ms = shared_start_ms;
                return sampler;
              }}},
            ledger);
    return record;
  }
};

inline std::ptrdiff_t count_in(const Scenario& scenario, Phase phase) {
  return std::ranges::count(scenario.pairs, phase, &Pair::phase);
}

inline double seconds_of(const Scenario& scenario) {
  double seconds = 0;
  for (const auto& pair : scenario.pairs) seconds += pair.seconds;
  return seconds;
}

}  // namespace benchpair::test
