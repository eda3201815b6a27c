#pragma once

#include <map>

#include "common/files/files.hpp"
#include "common/stats/random.hpp"
#include "common/support/text.hpp"

namespace benchpair {

/// One way in which a rule was expanded.
struct Derivation {
  std::string rule;
  std::size_t alternative = 0;
  std::vector<Derivation> children;
};

/// A TOML file of rules, each a list of alternatives in which `{rule}` stands for another. The rule
/// `start` is an input.
class Grammar {
 public:
  /// Throws InputError, naming the place.
  explicit Grammar(const fs::path& path);

  /// No rule nests in itself more than `depth` times, unless it cannot end sooner.
  [[nodiscard]] Derivation generate(stats::Random& random, int depth) const;
  [[nodiscard]] std::string text(const Derivation& derivation) const;
  /// Simpler derivations, each with one part replaced.
  [[nodiscard]] std::vector<Derivation> simplifications(const Derivation& derivation) const;

 private:
  struct Alternative {
    /// One more than `rules`, which stand between them.
    Strings literals{""};
    Strings rules;
  };
  struct Rule {
    std::vector<Alternative> alternatives;
    /// The alternative that ends soonest.
    std::optional<std::size_t> simplest;
  };
  struct Growth;

  static Alternative read_alternative(std::string_view text);
  void find_simplest();
  [[nodiscard]] Derivation expand(const std::string& rule, Growth& growth) const;
  [[nodiscard]] Derivation simplest(const std::string& rule) const;

  std::map<std::string, Rule> rules_;
};

}  // namespace benchpair
