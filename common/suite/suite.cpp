#include "common/suite/suite.hpp"

#include <algorithm>
#include <set>
#include <sstream>

#include "common/artifact/limits.hpp"
#include "common/files/sha256.hpp"
#include "common/suite/keys.hpp"
#include "common/suite/setting.hpp"
#include "common/support/error.hpp"

namespace benchpair {
namespace {

Strings keys_but(KeyKind kind) {
  Strings names;
  for (const auto& key : suite_keys()) {
    if (key.kind != kind) names.push_back(key.name);
  }
  return names;
}

void read_keys(const Settings& settings, std::initializer_list<KeyKind> kinds, KeyTarget target) {
  for (const auto& key : suite_keys()) {
    const Setting* setting = settings.find(key.name);
    if (setting == nullptr || !key.read || std::ranges::count(kinds, key.kind) == 0) continue;
    if (!key.protocol || key.protocol == target.spec.decision.protocol()) {
      key.read(*setting, target);
      continue;
    }
    // Another protocol's key is checked all the same.
    ScenarioSpec unused{.decision = {default_rules(*key.protocol)}};
    key.read(*setting, {target.suite, unused});
  }
}

/// Finds the keys and flags that do nothing in any scenario that they reach.
class IdleKeys {
 public:
  void note(const Settings& settings, const ScenarioSpec& spec, const Suite& suite) {
    for (const auto& key : suite_keys()) {
      const Setting* setting = settings.find(key.name);
      if (setting == nullptr) continue;
      std::string why(key.is_idle != nullptr ? key.is_idle(spec) : "");
      if (key.protocol && key.protocol != spec.decision.protocol())
        why = fmt::format("it is for `{}`, and the protocol is `{}`", name_of(*key.protocol),
                          name_of(spec.decision.protocol()));
      const bool serves_steps = key.kind == KeyKind::kEverywhere && suite.shell &&
                                suite.build.size() + suite.install.size() + suite.setup.size() > 0;
      std::string& known = reasons_.try_emplace(setting->place(), why).first->second;
      if (why.empty() || serves_steps) known.clear();
    }
  }

  [[nodiscard]] Strings warnings() const {
    Strings lines;
    for (const auto& [place, why] : reasons_) {
      if (!why.empty()) lines.push_back(fmt::format("{} has no effect: {}", place, why));
    }
    return lines;
  }

 private:
  std::map<std::string, std::string> reasons_;
};

/// As far as the suite alone tells. The runner watches the rest as it comes.
void check_size(const Suite& suite, const std::string& source) {
  std::size_t metrics = 0;
  std::size_t cells = 0;
  for (const auto& spec : suite.scenarios) {
    const bool has_three =
        spec.measure == Measure::kExit && spec.instructions != Instructions::kValgrind;
    const std::size_t own = std::max<std::size_t>(spec.sizes.size(), 1) * (has_three ? 3 : 1);
    int pairs = 1;
    if (const auto* blocks = std::get_if<BlocksRules>(&spec.decision.rules)) pairs = blocks->blocks;
    if (const auto* trials = std::get_if<TrialsRules>(&spec.decision.rules))
      pairs = trials->trials * trials->runs;
    metrics += own;
    cells += own * static_cast<std::size_t>(pairs);
  }
  check_counts(metrics, cells, source.empty() ? "the run" : source);
}

/// Where no protocol is named, a sample size implies its own.
Protocol read_protocol(const Settings& settings, const ScenarioSpec& spec) {
  const Setting* setting = settings.find("protocol");
  if (setting != nullptr)
    return static_cast<Protocol>(setting->index_among({"trials", "blocks", "sequential"}));
  setting = settings.first_of({"blocks", "max-attempts", "trials", "runs", "budget"});
  if (setting != nullptr && (setting->key() == "trials" || setting->key() == "runs"))
    return Protocol::kTrials;
  if (setting != nullptr && setting->key() != "budget") return Protocol::kBlocks;
  // Only a worker has a control that can drift.
  const bool limits_drift =
      spec.measure == Measure::kWorker && settings.find("drift-threshold") != nullptr;
  return setting == nullptr && limits_drift ? Protocol::kBlocks : spec.traits().default_protocol;
}

Decision default_decision(Protocol protocol, const ScenarioSpec& spec) {
  Decision decision{.rules = default_rules(protocol), .layouts = kAutoLayouts};
  std::string_view gates =
      traits_of(spec.client_reports ? Measure::kReport : spec.measure).default_gates;
  if (spec.instructions == Instructions::kValgrind) gates = "instructions";
  for (auto& metric : split(gates))
    decision.gates.push_back(
        {.metric = std::move(metric), .exact = spec.measure == Measure::kFiles});
  // A whole command's gate would move to CPU time, which `blocks` leaves to the user to ask for.
  if (protocol == Protocol::kBlocks && spec.traits().timing != Timing::kCpuTime)
    decision.pairing = Pairing::kAuto;
  if (protocol != Protocol::kSequential) return decision;
  decision.as<SequentialRules>().budget_seconds = spec.traits().default_budget_seconds;
  decision.pairing = Pairing::kAuto;
  decision.threshold = 0.05;
  decision.drop_precisions();
  return decision;
}

ScenarioSpec read_scenario(const Settings& settings, Suite& suite) {
  ScenarioSpec spec{.environment = settings.merged("env"),
                    .budget_stretches = settings.find("budget") == nullptr};
  read_keys(settings, {KeyKind::kEverywhere, KeyKind::kScenario}, {suite, spec});
  if (spec.measure == Measure::kReady && spec.ready.empty()) {
    settings.first_of({"measure", "ready"})
        ->fail("the measure 'ready' needs the text to wait for, in --ready or the key ready");
  }
  if ((spec.measure == Measure::kService && spec.service.empty()) ||
      (spec.measure == Measure::kFiles && spec.files.empty()))
    settings.find("measure")->fail(
        fmt::format("this measure needs the key `{}`", spec.traits().name));
  const Setting* name = settings.find("name");
  const bool differ = spec.commands.base != spec.commands.head;
  spec.name = name != nullptr ? name->text()
                              : (differ ? spec.commands.base + " → " : "") + spec.commands.head +
                                    join(spec.files, ", ");
  spec.declared_name = spec.name = valid_utf8(spec.name);
  spec.decision = default_decision(read_protocol(settings, spec), spec);
  read_keys(settings, {KeyKind::kDecision}, {suite, spec});
  if (spec.measure == Measure::kFiles) {
    spec.decision.pairing = Pairing::kConsecutive;
    spec.decision.layouts = 1;
  }
  return spec;
}

/// One scenario for each combination of the parameters.
std::vector<ScenarioSpec> expand(const ScenarioSpec& spec, const Setting* parameters) {
  if (parameters == nullptr) return {spec};
  std::vector<ScenarioSpec> grid{spec};
  for (const auto& [name, values] : parameters->members()) {
    if (name == "dir" || name == "head" || name == "data" || name == "size" ||
        (name == "port" && spec.measure == Measure::kService))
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
  const auto top = Setting(file, "").members(keys_but(KeyKind::kOwn));
  const Settings global({&flags, &top});

  Suite suite{.environment = global.merged("env")};
  ScenarioSpec shared;
  read_keys(global, {KeyKind::kEverywhere, KeyKind::kSuite}, {suite, shared});
  suite.shell = shared.shell;
  suite.seed = shared.seed;

  std::set<std::string> names;
  IdleKeys idle_keys;
  const auto add = [&](const Settings& settings, const Setting& place) {
    if (settings.first_of({"command", "files"}) == nullptr)
      place.fail("the key 'command' is missing");
    for (auto& spec : expand(read_scenario(settings, suite), settings.find("parameters"))) {
      if (!names.insert(spec.name).second)
        place.fail(fmt::format("the name {} is used twice", quote(spec.name)));
      if (names.size() > kMostScenarios)
        place.fail(fmt::format("a suite may have {} scenarios", kMostScenarios));
      idle_keys.note(settings, spec, suite);
      suite.scenarios.push_back(std::move(spec));
    }
  };
  for (const auto& table : global.list("scenario")) {
    const auto own = table.members(keys_but(KeyKind::kSuite));
    add(Settings({&flags, &own, &top}), table);
  }
  if (const auto* command = global.first_of({"command", "files"});
      command != nullptr && suite.scenarios.empty())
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
  check_size(suite, source);
  suite.warnings = idle_keys.warnings();
  std::ostringstream read;
  read << file << "\n[flags]\n" << flag_table;
  suite.fingerprint = sha256(read.str());
  return suite;
}

}  // namespace

Suite parse_suite(std::string_view text, const std::string& source, const Overrides& flags) {
  return read_tables(parse_toml(text, source), source, flags);
}

Suite read_suite(const fs::path& path, const Overrides& flags) {
  return parse_suite(read_file(path, kMebibyte), path.string(), flags);
}

Suite suite_of_commands(const Strings& commands, const Overrides& flags) {
  if (commands.empty()) return read_tables({}, "", flags);
  toml::array scenarios;
  for (auto head = commands.begin() + (commands.size() > 1 ? 1 : 0); head != commands.end();
       ++head) {
    toml::table scenario{{"base-command", commands.front()}, {"command", *head}};
    if (const auto repeats =
            std::count(commands.begin() + 1, std::max(head, commands.begin() + 1), *head);
        repeats > 0)
      scenario.insert("name", fmt::format("{} → {} #{}", commands.front(), *head, repeats + 1));
    scenarios.push_back(std::move(scenario));
  }
  return read_tables(toml::table{{"scenario", std::move(scenarios)}}, "", flags);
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
