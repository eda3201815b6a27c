#include "common/suite/values.hpp"

#include <algorithm>
#include <set>

#include "common/artifact/gates.hpp"
#include "common/artifact/limits.hpp"
#include "common/support/error.hpp"
#include "common/support/units.hpp"

namespace benchpair {
namespace {

/// A number in the metric's own unit, or text such as "250 KiB".
double read_limit(const Setting& setting, Gate& gate) {
  const std::string text(trim(setting.scalar()));
  const std::size_t unit_start = text.find_last_of("0123456789.") + 1;
  const auto number = parse_number(text.substr(0, unit_start));
  const auto unit = unit_start == text.size() ? Unit{} : known_unit(text.substr(unit_start));
  if (!number || !unit || *number < 0 || *number * unit->factor > kLargestReading)
    setting.fail(fmt::format(
        R"(expected a number, a size such as "250 KiB" or a time such as "20 ms", found {})",
        quote(text)));
  if (!unit->kept_in.empty() && !gate.unit.empty() && gate.unit != unit->kept_in)
    setting.fail("one limit is a size, and the other a time");
  if (!unit->kept_in.empty()) gate.unit = unit->kept_in;
  return *number * unit->factor;
}

Gate read_gate(const Setting& setting, std::string metric) {
  Gate gate{std::move(metric)};
  if (!setting.is_table()) {
    if (gate.metric.empty()) return Gate::of_text(setting.text());
    gate.threshold = setting.fraction();
    return gate;
  }
  for (const auto& [key, value] :
       setting.members({"metric", "threshold", "direction", "exact", "max", "min"})) {
    if (key == "metric") gate.metric = value.text();
    if (key == "threshold") gate.threshold = value.fraction();
    if (key == "direction") gate.better = value.choice<Direction>();
    if (key == "exact") gate.exact = value.boolean();
    if (key == "max") gate.max = read_limit(value, gate);
    if (key == "min") gate.min = read_limit(value, gate);
  }
  if (gate.max && gate.min > gate.max) setting.fail("its min is above its max");
  if (gate.metric.empty()) setting.fail("this gate names no metric");
  return gate;
}

}  // namespace

std::string read_command(const Setting& setting, bool shell) {
  std::string command = setting.text();
  try {
    if (!shell || trim(command).empty()) std::ignore = split_words(command);
  } catch (const InputError& error) {
    setting.fail(error.what());
  }
  return command;
}

Strings read_commands(const Setting& setting, bool shell) {
  Strings commands;
  for (const auto& item : setting.items()) commands.push_back(read_command(item, shell));
  return commands;
}

Strings read_inner_paths(const Setting& setting) {
  Strings paths;
  for (const auto& item : setting.items()) {
    std::string path = fs::path(item.text()).lexically_normal();
    if (path.ends_with('/')) path.pop_back();
    if (path.empty() || path == "." || path.starts_with('/') || *fs::path(path).begin() == "..") {
      item.fail(fmt::format("{} must be a path inside the project's folder", quote(item.text())));
    }
    paths.push_back(std::move(path));
  }
  return paths;
}

std::vector<int> read_exit_codes(const Setting& setting) {
  std::vector<int> codes;
  for (const auto& code : setting.items()) codes.push_back(code.count(0, 255));
  if (codes.empty()) setting.fail("at least one exit code must count as success");
  return codes;
}

std::vector<std::uint64_t> read_sizes(const Setting& setting, const ScenarioSpec& spec) {
  constexpr std::uint64_t kLargestSize = 1'000'000'000'000'000;
  std::set<std::uint64_t> sizes;
  for (const auto& item : setting.items()) {
    if (!sizes.insert(item.whole(1, kLargestSize)).second)
      item.fail(fmt::format("the size {} is repeated", item.scalar()));
  }
  if (sizes.size() < 2) setting.fail("a slope needs at least two sizes");
  if (spec.measure == Measure::kService || spec.measure == Measure::kFiles)
    setting.fail("a service or a list of files takes `parameters` instead");
  if (spec.traits().harness == Harness::kFramework)
    setting.fail("a framework's benchmarks have their own sizes");
  const auto uses_size = [](const auto& text) { return contains(text, "{size}"); };
  const auto passes_size = [&](const auto& variable) { return uses_size(variable.second); };
  if (spec.measure != Measure::kWorker && !uses_size(spec.commands.head) &&
      !uses_size(spec.input) && std::ranges::none_of(spec.prepare, uses_size) &&
      std::ranges::none_of(spec.environment, passes_size)) {
    setting.fail("the command does not use {size}");
  }
  return {sizes.begin(), sizes.end()};
}

Instructions read_instructions(const Setting& setting, const ScenarioSpec& spec) {
  const auto instructions = setting.choice<Instructions>();
  if (spec.measure != Measure::kExit && instructions != Instructions::kNone)
    setting.fail("only the measure 'exit' counts instructions");
  return instructions;
}

Pairing read_pairing(const Setting& setting, const ScenarioSpec& spec) {
  const auto pairing = setting.choice<Pairing>();
  const auto obstacle =
      against_lockstep({spec.traits(), spec.pinned ? static_cast<std::size_t>(spec.cpus) : 0,
                        spec.instructions != Instructions::kNone, !spec.sizes.empty()});
  if (pairing == Pairing::kLockstep && obstacle)
    setting.fail(
        fmt::format("the sides cannot take turns, because {}; use auto", name_of(*obstacle)));
  return pairing;
}

std::size_t read_layouts(const Setting& setting) {
  const std::string text = setting.scalar();
  if (text == "auto") return kAutoLayouts;
  const std::size_t count = parse_unsigned(text).value_or(0);
  if (count < 1 || count > kMostLayouts)
    setting.fail(
        fmt::format("expected auto or a count from 1 to {}, found {}", kMostLayouts, quote(text)));
  return count;
}

void read_service(const Setting& setting, ScenarioSpec& spec) {
  spec.service = read_command(setting, spec.shell);
  const bool passes_port = std::ranges::any_of(
      spec.environment, [](const auto& variable) { return contains(variable.second, "{port}"); });
  if (!contains(spec.service, "{port}") && !passes_port)
    setting.fail("the server must listen on {port}; put that in its command or in `env`");
  spec.client_reports = spec.measure == Measure::kReport;
  if (spec.traits().harness != Harness::kCommand && spec.measure != Measure::kService)
    setting.fail("its client is timed as a whole, or has the measure 'report'");
  spec.measure = Measure::kService;
}

void read_files(const Setting& setting, ScenarioSpec& spec) {
  spec.files = read_inner_paths(setting);
  if (spec.files.empty()) setting.fail("expected at least one pattern");
  if (!spec.commands.head.empty() ||
      (spec.measure != Measure::kExit && spec.measure != Measure::kFiles))
    setting.fail("a scenario has files or a command, not both; `build` makes the files");
  spec.measure = Measure::kFiles;
}

void read_benchmark_rules(const Setting& setting, ScenarioSpec& spec) {
  constexpr std::size_t kMostRules = 100;
  std::vector<BenchmarkRule> rules;
  for (const auto& [pattern, value] : setting.members()) {
    if (pattern.size() > kLongestName)
      value.fail(fmt::format("a pattern may have {} bytes", kLongestName));
    const std::string text = value.scalar();
    const auto treatment = from_name<Treatment>(text);
    if (!treatment && text.find_first_of("0123456789") == std::string::npos)
      value.fail(fmt::format(
          R"(expected a threshold such as "10%", "report-only" or "skip", found {})", quote(text)));
    rules.push_back({pattern, treatment.value_or(Treatment::kGate),
                     treatment ? std::nullopt : std::optional(value.fraction())});
  }
  if (rules.size() > kMostRules)
    setting.fail(fmt::format("at most {} patterns are allowed", kMostRules));
  // A table has no order, so the pattern that spells out most comes first.
  std::ranges::stable_sort(rules, std::greater{}, [](const BenchmarkRule& rule) {
    return std::ssize(rule.pattern) - std::ranges::count(rule.pattern, '*');
  });
  if (spec.traits().harness == Harness::kFramework) spec.decision.benchmarks = std::move(rules);
}

void read_gates(const Setting& setting, ScenarioSpec& spec) {
  constexpr std::size_t kMostGates = 100;
  std::vector<Gate> gates;
  if (setting.is_table() && !setting.members().contains("metric")) {
    for (const auto& [metric, value] : setting.members()) gates.push_back(read_gate(value, metric));
  } else {
    for (const auto& item : setting.items()) gates.push_back(read_gate(item, ""));
  }
  if (gates.size() > kMostGates)
    setting.fail(fmt::format("at most {} gates are allowed", kMostGates));

  Strings measured{"wall"};
  if (spec.measure == Measure::kExit) measured = {"wall", "cpu", "rss", "instructions"};
  if (spec.instructions == Instructions::kValgrind) measured = {"instructions"};
  for (const auto& figure : kHeapFigures) measured.emplace_back(name_of(figure));
  // These may report a metric of such a name themselves.
  const bool names_its_own = spec.measure == Measure::kJson || spec.client_reports;
  for (const auto& gate : gates) {
    if (const auto figure = heap_figure_of(gate); figure && !names_its_own) {
      if (const std::string why = why_not_counted(spec.traits().counters, *figure); !why.empty())
        setting.fail(why);
      continue;
    }
    if (spec.traits().times_itself() || std::ranges::find(measured, gate.metric) != measured.end())
      continue;
    setting.fail(fmt::format("this scenario records {}, and no {}{}", join(measured, ", "),
                             quote(gate.metric), suggestion(gate.metric, measured)));
  }
  if (spec.measure == Measure::kExit && spec.instructions == Instructions::kNone &&
      std::ranges::count(gates, "instructions", &Gate::metric) > 0)
    spec.instructions = Instructions::kCounters;
  for (auto& gate : gates) gate.exact |= spec.measure == Measure::kFiles;
  spec.decision.gates = std::move(gates);
  // Lockstep has nothing to add to values that do not vary.
  const auto is_timed = [](const Gate& gate) { return !gate.exact && !heap_figure_of(gate); };
  if (!spec.decision.gates.empty() && std::ranges::none_of(spec.decision.gates, is_timed))
    spec.decision.pairing = Pairing::kConsecutive;
}

}  // namespace benchpair
