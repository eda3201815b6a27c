#include "common/suite/suite.hpp"

#include <algorithm>
#include <limits>
#include <set>

#include "common/artifact/limits.hpp"
#include "common/suite/decision_settings.hpp"
#include "common/support/error.hpp"

namespace benchpair {
namespace {

constexpr std::string_view kSharedKeys =
    "command base-command seed timeout cpu cpus shell report-only measure ready protocol pairing "
    "trials runs blocks max-attempts threshold precision budget drift-threshold slope-threshold "
    "slope-precision growth-threshold growth-precision env stdin prepare cleanup parameters sizes "
    "exit-codes check-output gate instructions interleave ";
constexpr std::string_view kTopKeys = "build install setup share fixtures check-sides scenario";

Strings keys_with(std::string_view more) {
  return split(std::string(kSharedKeys) += more);
}

std::string read_command(const Setting& setting, bool shell) {
  std::string command = setting.text();
  try {
    if (!shell || trim(command).empty()) std::ignore = split_words(command);
  } catch (const InputError& error) {
    setting.fail(error.what());
  }
  return command;
}

Strings read_commands(const Settings& settings, const std::string& key, bool shell) {
  Strings commands;
  for (const auto& item : settings.list(key)) commands.push_back(read_command(item, shell));
  return commands;
}

Strings read_inner_paths(const Settings& settings, const std::string& key) {
  Strings paths;
  for (const auto& item : settings.list(key)) {
    std::string path = fs::path(item.text()).lexically_normal();
    if (path.ends_with('/')) path.pop_back();
    if (path.empty() || path == "." || path.starts_with('/') || *fs::path(path).begin() == "..") {
      item.fail(fmt::format("{} must be a path inside the project's folder", quote(item.text())));
    }
    paths.push_back(std::move(path));
  }
  return paths;
}

std::optional<std::uint64_t> read_seed(const Settings& settings) {
  const Setting* seed = settings.find("seed");
  if (seed == nullptr) return std::nullopt;
  return seed->whole(0, std::numeric_limits<std::uint64_t>::max());
}

void read_sizes(const Settings& settings, ScenarioSpec& spec) {
  constexpr std::uint64_t kLargestSize = 1'000'000'000'000'000;
  const Setting* setting = settings.find("sizes");
  if (setting == nullptr) return;
  std::set<std::uint64_t> sizes;
  for (const auto& item : setting->items()) {
    if (!sizes.insert(item.whole(1, kLargestSize)).second)
      item.fail(fmt::format("the size {} is repeated", item.scalar()));
  }
  if (sizes.size() < 2) setting->fail("a slope needs at least two sizes");
  if (spec.traits().harness == Harness::kFramework)
    setting->fail("a framework's benchmarks have their own sizes");
  const auto uses_size = [](const auto& text) { return contains(text, "{size}"); };
  const auto passes_size = [&](const auto& variable) { return uses_size(variable.second); };
  if (spec.measure != Measure::kWorker && !uses_size(spec.commands.head) &&
      !uses_size(spec.input) && std::ranges::none_of(spec.prepare, uses_size) &&
      std::ranges::none_of(spec.environment, passes_size)) {
    setting->fail("the command does not use {size}");
  }
  spec.sizes.assign(sizes.begin(), sizes.end());
}

void read_measure(const Settings& settings, ScenarioSpec& spec) {
  if (const auto* ready = settings.find("ready")) {
    spec.ready = ready->text();
    spec.measure = Measure::kReady;
  }
  if (const auto* measure = settings.find("measure"))
    spec.measure = kMeasures.at(measure->index_among(measure_names())).measure;
  if (spec.measure == Measure::kReady && spec.ready.empty()) {
    settings.first_of({"measure", "ready"})
        ->fail("the measure 'ready' needs the text to wait for, in --ready or the key ready");
  }
  if (const auto* instructions = settings.find("instructions")) {
    spec.instructions = instructions->choice<Instructions>();
    if (spec.measure != Measure::kExit && spec.instructions != Instructions::kNone)
      instructions->fail("only the measure 'exit' counts instructions");
  }
  spec.interleave = settings.boolean("interleave", false);
  if (spec.interleave && spec.measure != Measure::kWorker)
    settings.find("interleave")->fail("only the measure 'worker' has batches to interleave");
  if (const auto* check = settings.find("check-output")) {
    spec.check_output = static_cast<OutputCheck>(check->index_among({"false", "true", "sorted"}));
  }
  if (const auto* codes = settings.find("exit-codes")) {
    spec.exit_codes.clear();
    for (const auto& code : codes->items()) spec.exit_codes.push_back(code.count(0, 255));
    if (spec.exit_codes.empty()) codes->fail("at least one exit code must count as success");
  }
}

ScenarioSpec read_scenario(const Settings& settings, const Setting& command) {
  constexpr int kMostCpus = 1024;
  ScenarioSpec spec{.shell = settings.boolean("shell", false),
                    .environment = settings.merged("env")};
  spec.commands.base = spec.commands.head = read_command(command, spec.shell);
  if (const auto* base = settings.find("base-command"))
    spec.commands.base = read_command(*base, spec.shell);
  const Setting* name = settings.find("name");
  const bool differ = spec.commands.base != spec.commands.head;
  spec.name = name != nullptr ? name->text()
                              : (differ ? spec.commands.base + " → " : "") + spec.commands.head;
  spec.declared_name = spec.name = valid_utf8(spec.name);
  spec.prepare = read_commands(settings, "prepare", spec.shell);
  spec.cleanup = read_commands(settings, "cleanup", spec.shell);
  if (const auto* input = settings.find("stdin")) spec.input = input->text();
  if (const auto* timeout = settings.find("timeout"))
    spec.timeout_seconds = timeout->number(0.001, 1e6);
  if (const auto* cpus = settings.find("cpus")) spec.cpus = cpus->count(1, kMostCpus);
  if (const auto* cpu = settings.find("cpu")) {
    spec.pinned = cpu->scalar() != "none";
    if (spec.pinned) spec.cpu = cpu->count(0, kMostCpus - 1);
  }
  spec.seed = read_seed(settings);
  spec.report_only = settings.boolean("report-only", false);
  spec.budget_stretches = settings.find("budget") == nullptr;
  read_measure(settings, spec);
  read_sizes(settings, spec);
  spec.decision = read_decision(settings, spec);
  const bool gates_instructions =
      std::ranges::count(spec.decision.gates, "instructions", &Gate::metric) > 0;
  if (gates_instructions && spec.measure == Measure::kExit &&
      spec.instructions == Instructions::kNone) {
    spec.instructions = Instructions::kCounters;
    spec.decision = read_decision(settings, spec);
  }
  return spec;
}

/// One scenario for each combination of the parameters.
std::vector<ScenarioSpec> expand(const ScenarioSpec& spec, const Setting* parameters) {
  if (parameters == nullptr) return {spec};
  std::vector<ScenarioSpec> grid{spec};
  for (const auto& [name, values] : parameters->members()) {
    if (name == "dir" || name == "head" || name == "data" || name == "size")
      values.fail("this placeholder is taken");
    const auto items = values.items();
    if (items.empty()) values.fail("a parameter needs at least one value");
    if (grid.size() * items.size() > kMostScenarios)
      values.fail(fmt::format("the grid has over {} scenarios", kMostScenarios));
    std::vector<ScenarioSpec> larger;
    for (const auto& partial : grid) {
      for (const auto& value : items)
        larger.emplace_back(partial).parameters[name] = value.scalar();
    }
    grid = std::move(larger);
  }
  for (auto& point : grid) {
    Strings unnamed;
    for (const auto& [name, value] : point.parameters) {
      if (!contains(spec.name, "{" + name + "}"))
        unnamed.push_back(fmt::format("{}={}", name, value));
    }
    point.name = fill(spec.name, point.parameters) +
                 (unnamed.empty() ? "" : " (" + join(unnamed, ", ") + ")");
  }
  return grid;
}

Suite read_tables(const toml::table& file, const std::string& source, const Overrides& overrides) {
  toml::table flag_table;
  for (const auto& [key, values] : overrides) {
    toml::array list;
    for (const auto& value : values) list.push_back(value);
    if (values.size() == 1) {
      flag_table.insert(key, values.front());
    } else {
      flag_table.insert(key, std::move(list));
    }
  }
  const auto flags = Setting(flag_table, "").members();
  const auto top = Setting(file, "").members(keys_with(kTopKeys));
  const Settings global({&flags, &top});

  Suite suite{.share = read_inner_paths(global, "share"),
              .fixtures = read_inner_paths(global, "fixtures"),
              .shell = global.boolean("shell", false),
              .environment = global.merged("env"),
              .check_sides = global.boolean("check-sides", true),
              .seed = read_seed(global)};
  suite.build = read_commands(global, "build", suite.shell);
  suite.install = read_commands(global, "install", suite.shell);
  suite.setup = read_commands(global, "setup", suite.shell);

  std::set<std::string> names;
  const auto add = [&](const Settings& settings, const Setting& place) {
    const Setting* command = settings.find("command");
    if (command == nullptr) place.fail("the key 'command' is missing");
    for (auto& spec : expand(read_scenario(settings, *command), settings.find("parameters"))) {
      if (!names.insert(spec.name).second)
        place.fail(fmt::format("the name {} is used twice", quote(spec.name)));
      if (names.size() > kMostScenarios)
        place.fail(fmt::format("a suite may have {} scenarios", kMostScenarios));
      suite.scenarios.push_back(std::move(spec));
    }
  };
  for (const auto& table : global.list("scenario")) {
    const auto own = table.members(keys_with("name"));
    add(Settings({&flags, &own, &top}), table);
  }
  if (const auto* command = global.find("command"); command != nullptr && suite.scenarios.empty())
    add(global, *command);
  if (suite.scenarios.empty())
    throw InputError("{}: no scenario; add a [[scenario]] table with a command", source);

  const auto gates = [](const ScenarioSpec& spec) {
    return spec.decision.protocol() != Protocol::kTrials;
  };
  const int family = std::max(1, static_cast<int>(std::ranges::count_if(suite.scenarios, gates)));
  for (auto& spec : suite.scenarios) {
    if (auto* rules = std::get_if<SequentialRules>(&spec.decision.rules)) rules->family = family;
  }
  return suite;
}

}  // namespace

Suite parse_suite(std::string_view text, const std::string& source, const Overrides& flags) {
  return read_tables(parse_toml(text, source), source, flags);
}

Suite read_suite(const fs::path& path, const Overrides& flags) {
  return parse_suite(read_file(path, kMebibyte), path.string(), flags);
}

Suite suite_of_commands(const Strings& commands, Overrides flags) {
  flags["command"] = {commands.back()};
  flags["base-command"] = {commands.front()};
  return read_tables({}, "", flags);
}

void select_scenarios(Suite& suite, const Strings& names) {
  if (names.empty()) return;
  Strings known;
  for (const auto& spec : suite.scenarios)
    known.insert(known.end(), {spec.name, spec.declared_name});
  for (const auto& name : names) {
    if (std::ranges::find(known, name) == known.end()) {
      throw InputError("--scenario: the suite has no scenario {}{}", quote(name),
                       suggestion(name, known));
    }
  }
  std::erase_if(suite.scenarios, [&](const ScenarioSpec& spec) {
    return std::ranges::count(names, spec.name) + std::ranges::count(names, spec.declared_name) ==
           0;
  });
}

}  // namespace benchpair
