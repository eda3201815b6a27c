#pragma once

// CI masks secrets in its log, but not in an artifact or a comment. Here each is found by where it
// stands or by how it looks, and `${NAME}` then takes its place wherever it turns up.

#include <map>

#include "common/suite/suite.hpp"
#include "common/support/environment.hpp"

namespace benchpair {

class Secrets {
 public:
  /// Those whose name speaks of a secret or whose value looks random, and passwords in URLs.
  void learn_variables(const Environment& variables);
  /// The same in a command's words, and any value of NAME=value that is not plainly harmless.
  void learn_command(std::string_view command);
  void learn_suite(const Suite& suite);

  [[nodiscard]] std::string hidden(std::string_view text) const;
  /// Also without the user's home folder, and the working folder if it lies there.
  [[nodiscard]] std::string fit_to_publish(std::string_view text) const;
  /// The names that `fit_to_publish` puts into those texts.
  [[nodiscard]] Strings names_in(const Strings& texts) const;

 private:
  /// A value that could be an ordinary word is hidden only after what stood `before` it.
  void learn(std::string_view name, std::string_view value, std::string_view before = "");
  void learn_urls(std::string_view text);
  void learn_assignments(std::string_view command);
  void learn_words(std::string_view command);

  struct LongerFirst {
    bool operator()(const std::string& one, const std::string& two) const {
      return std::pair(two.size(), std::string_view(one)) <
             std::pair(one.size(), std::string_view(two));
    }
  };

  std::map<std::string, std::string, LongerFirst> replacements_;
  /// By the name that stands for it. Two values never share one, so what differed still does.
  std::map<std::string, std::string> values_;
  /// By their variables' names, the innermost first.
  std::vector<std::pair<std::string, std::string>> folders_;
};

/// Those of this process, which begin with its environment's. From the first call on, no message
/// shows one.
Secrets& known_secrets();

}  // namespace benchpair
