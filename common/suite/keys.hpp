#pragma once

// The one table of suite keys. A row gives the key, its flag, its help, its check and its owner.

#include <functional>

#include "common/suite/suite.hpp"

namespace benchpair {

class Setting;

/// Where a key may stand, and when it is read.
enum class KeyKind {
  /// At the top of the file alone.
  kSuite,
  /// For each scenario, and for `build`, `install` and `setup` too.
  kEverywhere,
  /// In a scenario alone.
  kOwn,
  /// What a scenario runs.
  kScenario,
  /// How it is judged. These are read last, once the protocol is known.
  kDecision
};

/// Which commands have the key as a flag.
enum class FlagGroup { kNone, kBuilding, kSuite, kMeasuring };

/// How a flag's values become the key's.
enum class Arity { kLast, kEach, kCommas, kNegated };

struct KeyFlag {
  FlagGroup group = FlagGroup::kNone;
  /// What stands for its value in the help. Empty for a switch.
  std::string value;
  std::string help;
  Arity arity = Arity::kLast;
};

/// What a key is read into.
struct KeyTarget {
  Suite& suite;
  ScenarioSpec& spec;
};

/// Whose word counts for a key, where a pull request's suite and the policy differ. It has no
/// default, so that no row of the table can leave it out.
class Ownership {
 public:
  /// A key's value in a scenario, as text.
  using Value = std::string (*)(const Suite&, const ScenarioSpec&);
  /// Whether the pull request's value lets nothing through that the policy's would not.
  using Suffices = bool (*)(const std::string& theirs, const std::string& policy);

  /// It is part of the `Decision`, and the policy's takes its place.
  [[nodiscard]] static Ownership of_decision() { return {nullptr, nullptr}; }
  /// It shapes the samples, so it cannot be put right afterwards. The artifact records it, and
  /// another value than the policy's keeps the scenario from passing.
  [[nodiscard]] static Ownership of_sampling(Value value, Suffices suffices = nullptr) {
    return {value, suffices};
  }
  /// It says what the program under test is, which has to change with the program. The comment
  /// names such a change.
  [[nodiscard]] static Ownership of_workload() { return {nullptr, nullptr}; }
  /// No value of it can turn a slowdown into a pass.
  [[nodiscard]] static Ownership harmless() { return {nullptr, nullptr}; }

  Value value;
  Suffices suffices;

 private:
  Ownership(Value read, Suffices compare) : value(read), suffices(compare) {}
};

struct Key {
  std::string name;
  KeyKind kind;
  Ownership ownership;
  KeyFlag flag;
  /// Checks the value and stores it. It may rely on the rows above. Empty for a key that is merged
  /// over all layers, or that shapes the suite itself.
  std::function<void(const Setting&, KeyTarget)> read;
  /// Why it would do nothing in that scenario; empty when it does something.
  std::string_view (*is_idle)(const ScenarioSpec&) = nullptr;
  /// The only protocol that has it.
  std::optional<Protocol> protocol;

  [[nodiscard]] std::string flag_name() const {
    return (flag.arity == Arity::kNegated ? "no-" : "") + name;
  }
};

[[nodiscard]] const std::vector<Key>& suite_keys();

/// For the artifact: the keys that shape the samples, where they are not at their defaults.
[[nodiscard]] Variables sampling_settings(const Suite& suite, const ScenarioSpec& spec);
/// Those of the `recorded` that do not meet the policy's, each with its value and the policy's.
[[nodiscard]] std::map<std::string, std::pair<std::string, std::string>> unmet_settings(
    const Variables& recorded, const Suite& policy, const ScenarioSpec& spec);

}  // namespace benchpair
