#pragma once

// The one table of suite keys. A row gives the key, its flag, its help and its check.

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

struct Key {
  std::string name;
  KeyKind kind;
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

}  // namespace benchpair
