#pragma once

#include <functional>
#include <map>

#include "common/support/error.hpp"
#include "common/support/text.hpp"

namespace benchpair::cli {

struct Flag {
  std::string name;
  /// What stands for its value in the help: "FILE", "a|b". Empty for a switch.
  std::string value;
  std::string help;
};

/// A command as its help, man page and completions describe it.
struct Command {
  /// "bench-run", "bench-run init".
  std::string name;
  std::string summary;
  /// Each without the name.
  Strings usages;
  std::vector<Flag> flags;
};

class Arguments {
 public:
  /// Throws InputError for an unknown flag or a missing value.
  Arguments(const Command& command, const Strings& words);

  [[nodiscard]] bool has(const std::string& flag) const { return values_.contains(flag); }
  /// The last value given.
  [[nodiscard]] std::string text(const std::string& flag, const std::string& fallback = "") const;
  [[nodiscard]] std::string required(const std::string& flag) const;
  [[nodiscard]] Strings all(const std::string& flag) const;
  [[nodiscard]] std::optional<std::uint64_t> whole(const std::string& flag) const;
  /// One of the words in "a|b|c"; the first by default.
  [[nodiscard]] std::string choice(const std::string& flag, std::string_view choices) const;
  [[nodiscard]] const Strings& operands() const { return operands_; }
  /// As if that had been the flag's value. There must be one.
  [[nodiscard]] Arguments with_first_operand_as(const std::string& flag) const;

  /// What was given, less these flags, with each flag and its value as one word.
  [[nodiscard]] Strings words_without(const Strings& flags) const;

  /// Throws InputError if one of the flags was given.
  void forbid(const Strings& flags, std::string_view because) const;

 private:
  std::map<std::string, Strings> values_;
  Strings operands_;
  Strings switches_;
};

struct Subcommand {
  Command command;
  std::function<int(const Arguments&)> body;
};

[[nodiscard]] std::vector<Flag> joined(const std::vector<std::vector<Flag>>& groups);

[[nodiscard]] std::string_view version();
[[nodiscard]] std::string help(const Command& command);

/// Answers --help and --version, or else runs `body`.
int dispatch(const Command& command, const Strings& words,
             const std::function<int(const Arguments&)>& body);

/// Starts logging, and turns an exception into a message and an exit code.
int run_main(const std::string& program, int argc, char** argv,
             const std::function<int(const Strings&)>& body) noexcept;

}  // namespace benchpair::cli
