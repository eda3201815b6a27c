#include "runner/measures/command_sampler.hpp"

#include <algorithm>

#include "common/files/sha256.hpp"
#include "common/process/counter.hpp"
#include "common/support/inert.hpp"
#include "runner/measures/report_line.hpp"

namespace benchpair {
namespace {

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
  if (spec_.instructions == Instructions::kNone) return;
  record.notes.push_back(fmt::format(
      "instructions were counted by {}; counts miss cache misses, waiting and the kernel's work",
      valgrind_ ? "Valgrind" : "the processor (perf_event_open)"));
}

process::Command CommandSampler::command(Side side, Size size) const {
  process::Command command = launcher_.command(side, size);
  command.keep_output = spec_.measure != Measure::kExit || spec_.check_output != OutputCheck::kNone;
  if (spec_.measure == Measure::kReady) command.ready_text = spec_.ready;
  return command;
}

std::string CommandSampler::probe_base() {
  const Size size = launcher_.sizes().front();
  process::Command base = command(Side::kBase, size);
  base.keep_output = true;
  if (!base.input.empty() && !fs::exists(base.input))
    throw SideFailure(Side::kBase, "has no file for standard input");
  const auto outcome = launcher_.run(Side::kBase, base, size);
  return fmt::format("{} {}", outcome.exit.code, launcher_.neutral(outcome.output));
}

void CommandSampler::sample(Scenario& record, Pair& pair) {
  launcher_.begin_pair();
  if (pair.lockstep) {
    sample_in_lockstep(record, pair);
    return;
  }
  std::vector<Size> sizes = launcher_.sizes();
  launcher_.random().shuffle(sizes);
  PerSide<Strings> checksums;
  for (const Size size : sizes) {
    for (const Side side : order_of(record, pair)) {
      process::Command next = command(side, size);
      if (valgrind_) valgrind_->wrap(next);
      const auto outcome = launcher_.run(side, next, size);
      longest_run_seconds_ =
          std::max(longest_run_seconds_,
                   process::milliseconds(outcome.exit.ended - outcome.exit.started) / 1000);
      if (std::string checksum = take_in(record, pair, side, size, outcome); !checksum.empty())
        checksums[side].push_back(std::move(checksum));
    }
  }
  for (const Side side : kSides) {
    if (auto& sample = pair.samples[side]) sample->checksum = join(checksums[side], " ");
  }
}

void CommandSampler::sample_in_lockstep(Scenario& record, Pair& pair) {
  const std::vector<Side> order = order_of(record, pair);
  process::Conditions conditions = launcher_.conditions();
  conditions.limits.watch_for_escapes = pair.phase == Phase::kPilot;
  // Sides that deadlock each other must not cost the whole timeout.
  if (pair.phase == Phase::kPilot)
    conditions.limits.timeout_seconds =
        std::min(spec_.timeout_seconds, 2 + 10 * longest_run_seconds_);
  std::vector<process::Command> commands;
  for (const Side side : order) {
    launcher_.prepare(side);
    commands.push_back(command(side, {}));
  }
  const auto outcomes = process::Running(launcher_.supervisor(), commands, conditions).finish();
  for (const Side side : order) launcher_.clean_up(side);
  // When one side times out, the other is cancelled and is not to blame.
  const std::size_t suspect = outcomes[0].exit.ending == process::Ending::kCancelled ? 1 : 0;
  for (const std::size_t i : {suspect, 1 - suspect})
    launcher_.require_success(order[i], commands[i], outcomes[i]);
  for (std::size_t i = 0; i < order.size(); ++i) {
    Sample sample{.checksum = output_checksum(outcomes[i]),
                  .turns_ms = outcomes[i].exit.turns_ms,
                  .escaped = outcomes[i].exit.escaped};
    table_.put(record, sample, named("cpu", "ms"), {outcomes[i].exit.cpu_ms});
    table_.put(record, sample, named("rss", "B"), {outcomes[i].exit.peak_rss_bytes});
    pair.samples[order[i]] = std::move(sample);
  }
}

std::string CommandSampler::take_in(Scenario& record, Pair& pair, Side side, Size size,
                                    const process::Outcome& outcome) {
  Sample sample = pair.samples[side].value_or(Sample{});
  const process::Exit& exit = outcome.exit;
  std::string checksum = output_checksum(outcome);
  if (spec_.measure == Measure::kReport)
    checksum = take_in_report(record, sample, side, size, outcome) + checksum;
  for (const auto& metric : own_metrics()) {
    double value = process::milliseconds(outcome.ready.value_or(exit.ended) - exit.started);
    if (metric.name == "cpu") value = exit.cpu_ms;
    if (metric.name == "rss") value = exit.peak_rss_bytes;
    if (metric.name == "instructions") {
      value = valgrind_ ? valgrind_->take_count() : static_cast<double>(exit.instructions);
      if (value == 0)
        throw RunError(
            "the processor's counter read nothing; install Valgrind and pass --instructions "
            "valgrind");
    }
    table_.put(record, sample, at_size(metric, size), {value});
  }
  pair.samples[side] = std::move(sample);
  return checksum;
}

std::string CommandSampler::take_in_report(Scenario& record, Sample& sample, Side side, Size size,
                                           const process::Outcome& outcome) {
  constexpr std::size_t kLongestChecksum = 64;
  const auto report = read_report(outcome.output);
  if (!report)
    throw SideFailure(side, R"(printed no line that is a JSON object, such as {"wallMs":41.2})" +
                                outcome.last_words());
  Strings keys;
  for (const auto& [metric, value] : report->values) {
    table_.put(record, sample, at_size(metric, size), {value});
    keys.push_back(metric.name);
  }
  for (const auto& gate : spec_.decision.gates) {
    const std::string key = size ? gate.metric.substr(0, gate.metric.rfind(':')) : gate.metric;
    if (std::ranges::count(keys, key) > 0) continue;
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
      return spec_.measure == Measure::kReport && read_report(line);
    });
    if (report != lines.rend()) report->clear();
    if (spec_.check_output == OutputCheck::kSorted) std::ranges::sort(lines);
    output = join(lines, "\n");
  }
  return "output " + sha256(output).substr(0, kDigits);
}

}  // namespace benchpair
