#include "runner/corpus/grammar.hpp"

#include <algorithm>

#include "common/suite/setting.hpp"
#include "common/support/error.hpp"

namespace benchpair {
namespace {

void collect_same_rule(const Derivation& node, const std::string& rule,
                       std::vector<Derivation>& found) {
  for (const auto& child : node.children) {
    if (child.rule == rule) found.push_back(child);
    collect_same_rule(child, rule, found);
  }
}

}  // namespace

struct Grammar::Growth {
  stats::Random& random;
  int depth;
  /// After these, every rule ends as soon as it can.
  int choices_left = 300;
  std::map<std::string, int> nesting;
};

Grammar::Alternative Grammar::read_alternative(std::string_view text) {
  constexpr std::string_view kNameCharacters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
  Alternative alternative;
  while (!text.empty()) {
    const auto end = text.starts_with('{') ? text.find_first_not_of(kNameCharacters, 1) : 0;
    if (end != std::string_view::npos && end > 1 && text[end] == '}') {
      alternative.rules.emplace_back(text.substr(1, end - 1));
      alternative.literals.emplace_back();
      text.remove_prefix(end + 1);
    } else {
      alternative.literals.back() += text.front();
      text.remove_prefix(1);
    }
  }
  return alternative;
}

Grammar::Grammar(const fs::path& path) {
  const toml::table file = parse_toml(read_file(path, kMebibyte), path);
  const auto members = Setting(file, "").members();
  if (!members.contains("start"))
    throw InputError("{}: the rule 'start' is missing", path.string());
  Strings names;
  for (const auto& [name, setting] : members) names.push_back(name);
  for (const auto& [name, setting] : members) {
    auto& alternatives = rules_[name].alternatives;
    for (const auto& item : setting.items()) {
      for (const auto& used : alternatives.emplace_back(read_alternative(item.scalar())).rules) {
        if (!members.contains(used))
          item.fail(fmt::format("there is no rule {}{}", quote(used), suggestion(used, names)));
      }
    }
  }
  find_simplest();
  for (const auto& [name, rule] : rules_) {
    if (!rule.simplest)
      members.at(name).fail("this rule can never end; give it an alternative without itself");
  }
}

void Grammar::find_simplest() {
  for (bool found_more = true; found_more;) {
    std::map<std::string, std::size_t> found;
    for (const auto& [name, rule] : rules_) {
      const auto ends = [&](const Alternative& alternative) {
        return std::ranges::all_of(alternative.rules, [&](const std::string& used) {
          return rules_.at(used).simplest.has_value();
        });
      };
      const auto first = std::ranges::find_if(rule.alternatives, ends);
      if (!rule.simplest && first != rule.alternatives.end())
        found[name] = static_cast<std::size_t>(first - rule.alternatives.begin());
    }
    for (const auto& [name, alternative] : found) rules_[name].simplest = alternative;
    found_more = !found.empty();
  }
}

Derivation Grammar::generate(stats::Random& random, int depth) const {
  Growth growth{random, depth};
  return expand("start", growth);
}

Derivation Grammar::expand(const std::string& rule, Growth& growth) const {
  if (growth.nesting[rule] >= growth.depth || growth.choices_left-- <= 0) return simplest(rule);
  const auto& alternatives = rules_.at(rule).alternatives;
  Derivation derivation{rule, growth.random.below(alternatives.size())};
  ++growth.nesting[rule];
  for (const auto& used : alternatives[derivation.alternative].rules)
    derivation.children.push_back(expand(used, growth));
  --growth.nesting[rule];
  return derivation;
}

Derivation Grammar::simplest(const std::string& rule) const {
  Derivation derivation{rule, rules_.at(rule).simplest.value_or(0)};
  for (const auto& used : rules_.at(rule).alternatives[derivation.alternative].rules)
    derivation.children.push_back(simplest(used));
  return derivation;
}

std::string Grammar::text(const Derivation& derivation) const {
  const Strings& literals =
      rules_.at(derivation.rule).alternatives[derivation.alternative].literals;
  std::string whole = literals.front();
  for (std::size_t i = 0; i < derivation.children.size(); ++i)
    whole += text(derivation.children[i]) + literals[i + 1];
  return whole;
}

std::vector<Derivation> Grammar::simplifications(const Derivation& derivation) const {
  std::vector found{simplest(derivation.rule)};
  collect_same_rule(derivation, derivation.rule, found);
  for (std::size_t i = 0; i < derivation.children.size(); ++i) {
    for (auto& child : simplifications(derivation.children[i]))
      found.emplace_back(derivation).children[i] = std::move(child);
  }
  return found;
}

}  // namespace benchpair
