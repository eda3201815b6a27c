#pragma once

#include <toml++/toml.h>

#include "common/suite/words.hpp"
#include "common/support/inert.hpp"
#include "common/support/names.hpp"

namespace benchpair {

/// Throws InputError, naming the line and column.
[[nodiscard]] toml::table parse_toml(std::string_view text, const std::string& source);

/// One value from a suite file or a flag. A flag's value is text, so text may stand for a number.
/// Reading it as something that it is not throws an InputError that says where it came from.
class Setting {
 public:
  Setting(const toml::node& node, std::string key) : node_(&node), key_(std::move(key)) {}

  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] bool is_table() const { return node_->is_table(); }
  [[nodiscard]] bool is_text() const { return node_->is_string(); }

  [[nodiscard]] std::string text() const;
  /// Text, a number or a boolean, as text.
  [[nodiscard]] std::string scalar() const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::uint64_t whole(std::uint64_t least, std::uint64_t most) const;
  [[nodiscard]] int count(int least, int most) const;
  [[nodiscard]] double number(double least, double most) const;
  /// "5%" or 0.05.
  [[nodiscard]] double fraction() const;
  /// A list's items; anything else is a list of one.
  [[nodiscard]] std::vector<Setting> items() const;
  /// With `known`, any other key is an error.
  [[nodiscard]] std::map<std::string, Setting> members(const Strings& known = {}) const;

  template <typename Enum>
  [[nodiscard]] Enum choice() const {
    const Strings names(Names<Enum>::kValues.begin(), Names<Enum>::kValues.end());
    return static_cast<Enum>(index_among(names));
  }
  [[nodiscard]] std::size_t index_among(const Strings& names) const;

  /// "--budget" or "bench.toml:3: budget".
  [[nodiscard]] std::string place() const;
  [[noreturn]] void fail(std::string_view problem) const;

 private:
  [[noreturn]] void expected(std::string_view what) const;

  const toml::node* node_;
  std::string key_;
};

/// The flags, a scenario and the top of the file, in order of precedence.
class Settings {
 public:
  using Layer = std::map<std::string, Setting>;
  explicit Settings(std::vector<const Layer*> layers) : layers_(std::move(layers)) {}

  [[nodiscard]] const Setting* find(const std::string& key) const;
  /// Of the settings that exist among these, one from the layer of highest precedence.
  [[nodiscard]] const Setting* first_of(const Strings& keys) const;
  /// The items of a list, or none.
  [[nodiscard]] std::vector<Setting> list(const std::string& key) const;
  /// A table that is merged over all layers.
  [[nodiscard]] Variables merged(const std::string& key) const;

 private:
  std::vector<const Layer*> layers_;
};

}  // namespace benchpair
