#include "runner/measures/command_sampler.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/artifact/gates.hpp"
#include "common/checks/parallelism.hpp"
#include "common/files/sha256.hpp"
#include "common/support/inert.hpp"
#include "runner/measures/report_line.hpp"
#include "runner/measures/session.hpp"
#include "runner/process/affinity.hpp"
#include "runner/process/counter.hpp"

namespace benchpair {
namespace {

/// The part that is added where the head seems to have lost parallelism.
constexpr std::size_t kOnAllCpus = 1;

Metric named(const char* name, const char* unit) {
  return {.name = name, .quantity = name, .unit = unit};
}

}  // namespace

CommandSampler::CommandSampler(Launcher launcher)
    : launcher_(std::move(launcher)), spec_(launcher_.spec()) {
  if (spec_.instructions == Instructions::kValgrind) valgrind_.emplace();
  if (spec_.instructions == Instructions::kCounters &&
      !process::InstructionCounter::is_available()) {
    throw RunError(
        "this machine offers no instruction counter, as most virtual ones do not (on others, lower "
        "kernel.perf_event_paranoid to 2); "
        "install Valgrind (apt install valgrind) and pass --instructions valgrind");
  }
}

std::vector<Metric> CommandSampler::own_metrics() const {
  if (spec_.measure == Measure::kReport) return {};
  if (spec_.measure == Measure::kReady) return {named("wall", "ms")};
  if (valgrind_) return {named("instructions", "")};
  std::vector metrics{named("wall", "ms"), named("cpu", "ms"), named("rss", "B")};
  if (spec_.instructions == Instructions::kCounters) metrics.push_back(named("instructions", ""));
  return metrics;
}

void CommandSampler::start(Scenario& record) {
  for (const auto& metric : own_metrics()) {
    for (const Size size : launcher_.sizes()) table_.add(record, at_size(metric, size));
  }
  const bool may_lose_threads =
      spec_.decision.protocol() != Protocol::kTrials && spec_.instructions == Instructions::kNone;
  if (!record.added && (!launcher_.instruments().file_logs.base.empty() || may_lose_threads))
    observe(record);
  if (spec_.instructions == Instructions::kNone) return;
  record.method.push_back(fmt::format(
      "instructions were counted by {}; counts miss cache misses, waiting and the kernel's work",
      valgrind_ ? "Valgrind" : "the processor (perf_event_open)"));
}

void CommandSampler::calibrate(Scenario& record) {
  constexpr double kBatchMs = 1.6 * kShortestLockstepMs;
  constexpr double kLongestBatchMs = 200;
  constexpr int kTries = 3;
  // The untimed runs so far were watched, which makes a short one several times as long.
  constexpr double kSurelyLongMs = 20 * kShortestLockstepMs;
  const bool may_batch =
      spec_.measure == Measure::kExit && stops_by_part(record) && record.parts.empty() &&
      record.decision.pairing != Pairing::kConsecutive && !is_all_exact(record) &&
      record.cpu_tick_ms == 0 && spec_.prepare.empty() && spec_.cleanup.empty() &&
      !against_lockstep({spec_.traits(), record.cpus.size(),
                         spec_.instructions != Instructions::kNone, !spec_.sizes.empty()});
  // A limit is for one run as a user would see it.
  const auto has_limit = [](const Gate& gate) { return gate.max || gate.min; };
  const bool have_both_run = usage_.head.wall_ms > 0;
  if (!may_batch || !have_both_run || std::ranges::any_of(record.decision.gates, has_limit) ||
      std::max(usage_.base.wall_ms, usage_.head.wall_ms) > kSurelyLongMs)
    return;
  PerSide<double> least{HUGE_VAL, HUGE_VAL};
  for (int tries = 0;
       tries < kTries && (tries == 0 || std::min(least.base, least.head) < 2 * kBatchMs); ++tries) {
    for (const Side side : kSides) {
      const process::Exit exit = launcher_.run(side, command(side, {})).exit;
      const double wall_ms = process::milliseconds(exit.ended - exit.started);
      // One that waits gets no lockstep anyway, and single runs tell more.
      if (exit.cpu_ms > 0.7 * wall_ms) least[side] = std::min(least[side], wall_ms);
    }
  }
  const auto [shorter, longer] = std::minmax(least.base, least.head);
  const double runs = std::ceil(kBatchMs / shorter);
  if (shorter > 1.3 * kShortestLockstepMs || runs * longer > kLongestBatchMs) return;
  runs_ = static_cast<std::size_t>(runs);
  for (auto& metric : record.metrics) {
    if (metric.is_speed()) metric.repetitions = runs_;
  }
  record.method.push_back(fmt::format(
      "it is too short for lockstep, so each sample is the mean of {} runs in a row", runs_));
}

std::optional<PerSide<double>> CommandSampler::count_threads(bool logs_files) {
  process::Conditions conditions = launcher_.conditions();
  conditions.limits.count_threads = true;
  conditions.limits.count_instructions = false;
  if (spec_.cpus == 1) conditions.cpus.clear();
  const Size size = launcher_.sizes().back();
  for (const Side side : kSides) {
    process::Command counted = command(side, size);
    if (!logs_files) counted.file_log.clear();
    try {
      Session session(launcher_, {side}, {counted}, conditions, launcher_.supervisor(), size);
      usage_[side].add(session.finish().front().exit);
    } catch (const SideFailure&) {
      // Unless it was only the watching that it minded, the first pair fails too and tells why.
      if (Observation* observation = launcher_.observation()) observation->saw_failure = true;
      return std::nullopt;
    }
  }
  return PerSide<double>{usage_.base.threads().value_or(0), usage_.head.threads().value_or(0)};
}

std::optional<PerSide<double>> CommandSampler::lost_threads() {
  // One short run can mislead either way: a parent that only waits for a CPU passes for a second
  // thread, and one thread that is held up leaves the other alone for most of the time.
  constexpr double kSuspectRatio = 1.1;
  constexpr double kMostSeconds = 2;
  constexpr int kMostRuns = 10;
  const auto began = Clock::now();
  auto threads = count_threads(true);
  if (threads && threads->base >= kSuspectRatio * std::max(threads->head, 1.0)) {
    for (int run = 0; threads && run < kMostRuns && seconds_since(began) < kMostSeconds; ++run) {
      if (run == 0) usage_ = {};
      threads = count_threads(false);
    }
  }
  return threads && loses_parallelism(*threads) ? threads : std::nullopt;
}

void CommandSampler::observe(Scenario& record) {
  const auto threads = lost_threads();
  const std::size_t cpus = process::allowed_cpus().size();
  if (!threads || record.cpus.size() != 1 || cpus == 1 || launcher_.sizes().back() ||
      !stops_by_part(record))
    return;
  record.parts = {"one CPU", fmt::format("{} CPUs", cpus)};
  record.notes.push_back(
      fmt::format("the base works in {:.1f} threads at once and the head in {:.1f}, so they were "
                  "also compared on all {} CPUs",
                  threads->base, threads->head, cpus));
}

std::optional<Metric> CommandSampler::as_recorded(Metric metric, const Pair& pair,
                                                  std::size_t point) const {
  if (pair.part != kOnAllCpus) return at_size(std::move(metric), launcher_.sizes()[point]);
  // Only what passes on a stopwatch depends on the CPUs.
  if (likely_clock(metric) != MetricClock::kStopwatch) return std::nullopt;
  metric.part = kOnAllCpus;
  metric.cpus = process::allowed_cpus().size();
  metric.name += fmt::format(" on {} CPUs", *metric.cpus);
  return metric;
}

process::Command CommandSampler::command(Side side, Size size) const {
  process::Command command = launcher_.command(side, size);
  command.keep_output = spec_.measure != Measure::kExit || spec_.check_output != OutputCheck::kNone;
  if (spec_.measure == Measure::kReady) command.ready_text = spec_.ready;
  return command;
}

process::Command CommandSampler::batch(Side side, Size size) const {
  process::Command repeated = command(side, size);
  repeated.runs = runs_;
  return repeated;
}

std::string CommandSampler::probe(Side side) {
  const Size size = launcher_.sizes().front();
  process::Command once = command(side, size);
  once.keep_output = true;
  if (!once.input.empty() && !fs::exists(once.input))
    throw SideFailure(side, "has no file for standard input");
  const auto outcome = launcher_.run(side, once, size);
  return fmt::format("{} {}", outcome.exit.code, launcher_.neutral(outcome.output));
}

std::optional<Rehearsal> CommandSampler::rehearse(const Metric& metric, Side side) {
  const Size size = metric.size ? Size(static_cast<std::uint64_t>(*metric.size)) : std::nullopt;
  process::Conditions conditions = launcher_.conditions();
  if (metric.cpus) conditions.cpus.clear();
  Session session(launcher_, {side}, {command(side, size)}, conditions, launcher_.supervisor(),
                  size);
  return Rehearsal{.ended = session.finish().front().ready.value_or(Rehearsal{}.ended)};
}

void CommandSampler::sample(Scenario& record, Batch batch) {
  Pair& pair = *batch.front();
  launcher_.begin_pair();
  const std::vector<Size> sizes = launcher_.sizes();
  std::vector<std::size_t> points(sizes.size());
  std::iota(points.begin(), points.end(), 0);
  launcher_.random().shuffle(points);
  const std::vector<Side> order = order_of(record, pair);
  PerSide<Strings> checksums;
  for (const std::size_t point : points) {
    std::vector<process::Outcome> outcomes;
    if (pair.lockstep) outcomes = run_in_lockstep(record, pair, sizes[point]);
    for (std::size_t i = 0; i < order.size(); ++i) {
      if (!pair.lockstep) {
        process::Command next = this->batch(order[i], sizes[point]);
        if (valgrind_) valgrind_->wrap(next);
        process::Conditions conditions = launcher_.conditions();
        if (pair.part == kOnAllCpus) conditions.cpus.clear();
        outcomes.push_back(
            Session(launcher_, {order[i]}, {next}, conditions, launcher_.supervisor(), sizes[point])
                .finish()
                .front());
      }
      if (std::string checksum = take_in(record, pair, order[i], point, outcomes[i]);
          !checksum.empty())
        checksums[order[i]].push_back(std::move(checksum));
    }
  }
  const bool is_first = begun_.insert(pair.part).second;
  for (const Side side : order) {
    sample_in(pair, side).checksum = join(checksums[side], " ");
    if (is_first) sample_in(pair, side).threads = usage_[side].threads();
  }
}

std::vector<process::Outcome> CommandSampler::run_in_lockstep(const Scenario& record,
                                                              const Pair& pair, Size size) const {
  const std::vector<Side> order = order_of(record, pair);
  return Session(launcher_, order, {batch(order[0], size), batch(order[1], size)},
                 launcher_.lockstep_conditions(record, pair), launcher_.supervisor(), size)
      .finish();
}

std::string CommandSampler::take_in(Scenario& record, Pair& pair, Side side, std::size_t point,
                                    const process::Outcome& outcome) {
  const process::Exit& exit = outcome.exit;
  std::string checksum = output_checksum(outcome);
  const bool by_cpu = spec_.traits().timing == Timing::kCpuTime;
  double real_ms = process::milliseconds(outcome.ready.value_or(exit.ended) - exit.started);
  if (pair.lockstep) real_ms = by_cpu ? exit.cpu_ms : exit.turns.own_ms;
  Sample& sample = sample_in(pair, side);
  span_at(sample, point) = span_of(exit.turns, real_ms);
  sample.escaped |= exit.escaped;
  if (spec_.measure == Measure::kReport)
    checksum = take_in_report(record, pair, side, point, outcome) + checksum;
  for (const auto& metric : own_metrics()) {
    if (metric.name == "wall" && pair.lockstep && by_cpu) continue;
    double value = (metric.name == "cpu" ? exit.cpu_ms : real_ms) / static_cast<double>(runs_);
    if (metric.name == "rss") value = exit.peak_rss_bytes;
    if (metric.name == "instructions") {
      value = valgrind_ ? valgrind_->take_count() : static_cast<double>(exit.instructions);
      if (value == 0)
        throw RunError(
            "the processor's counter read nothing; install Valgrind and pass --instructions "
            "valgrind");
    }
    if (const auto recorded = as_recorded(metric, pair, point))
      table_.put(record, sample, *recorded, {{value}});
  }
  return checksum;
}

std::string CommandSampler::take_in_report(Scenario& record, Pair& pair, Side side,
                                           std::size_t point, const process::Outcome& outcome) {
  constexpr std::size_t kLongestChecksum = 64;
  /// A shorter time is taken for the mean of many calls, not for the length of the timed part.
  constexpr double kShortestPartMs = 0.1;
  const Size size = launcher_.sizes()[point];
  const auto report = read_report(side, outcome.output);
  if (!report) {
    pair.samples[side].reset();
    throw SideFailure(side, R"(printed no line that is a JSON object, such as {"wallMs":41.2})" +
                                outcome.last_words());
  }
  Sample& sample = sample_in(pair, side);
  double& timed_ms = span_at(sample, point).timed_ms;
  if (!report->passed_over.empty() && !std::exchange(has_told_of_lines_, true)) {
    record.notes.push_back(fmt::format(
        "only the last JSON line counts, so these keys of earlier ones were not read: {}",
        one_line(join(report->passed_over, ", "))));
  }
  Strings keys;
  for (const auto& [key, reported] : report->values) {
    keys.push_back(key.name);
    const auto recorded = as_recorded(key, pair, point);
    if (!recorded) continue;
    const Metric& metric = *recorded;
    const double factor = clock_.factor_of_total(pair, side, metric, reported, outcome.exit);
    const double value = reported * factor;
    table_.put(record, sample, metric, {{reported, factor}});
    if (metric.unit == "ms" && value >= kShortestPartMs && gate_for(record, metric) != nullptr)
      timed_ms = std::min(timed_ms, value);
  }
  for (const auto& gate : spec_.decision.gates) {
    const std::string key = size ? gate.metric.substr(0, gate.metric.rfind(':')) : gate.metric;
    if (std::ranges::count(keys, key) > 0 || heap_figure_of(gate)) continue;
    throw SideFailure(
        side,
        fmt::format(
            "reported no number for the gated {}; it reported: {}. The key `gate` chooses another",
            quote(key), join(keys, ", ")));
  }
  return report->checksum.size() > kLongestChecksum ? sha256(report->checksum) : report->checksum;
}

std::string CommandSampler::output_checksum(const process::Outcome& outcome) const {
  constexpr std::size_t kDigits = 16;
  if (spec_.check_output == OutputCheck::kNone) return "";
  std::string output = launcher_.neutral(outcome.output);
  if (spec_.measure == Measure::kReady)
    output.resize(std::min(output.size(), output.find(spec_.ready)));
  if (spec_.check_output == OutputCheck::kSorted || spec_.measure == Measure::kReport) {
    const auto views = split_lines(output);
    Strings lines(views.begin(), views.end());
    // The report's line holds times, which never match.
    const auto report = std::find_if(lines.rbegin(), lines.rend(), [&](const std::string& line) {
      return spec_.measure == Measure::kReport && is_report_line(line);
    });
    if (report != lines.rend()) report->clear();
    if (spec_.check_output == OutputCheck::kSorted) std::ranges::sort(lines);
    output = join(lines, "\n");
  }
  return "output " + sha256(output).substr(0, kDigits);
}

}  // namespace benchpair
