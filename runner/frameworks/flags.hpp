#pragma once

// Adding to a user's command without overruling it.

#include "runner/process/command.hpp"

namespace benchpair::frameworks {

using process::Command;

[[nodiscard]] Command with(Command command, const Strings& words);
/// Whether it is there, alone or as `flag=value`.
[[nodiscard]] bool has_flag(const Command& command, std::string_view flag);
/// Adds the words, unless the user set the flag that they start with, under that name or `alias`.
void add_default(Command& command, const Strings& words, const std::string& alias = "");
/// Takes out a flag that has a value, wherever it stands.
void remove_flag(Command& command, std::string_view flag);
/// The last value of a flag that is written as `flag=value`.
[[nodiscard]] std::string value_of_flag(const Command& command, const std::string& flag);
/// As a regular expression that matches it.
[[nodiscard]] std::string escaped(std::string_view name);
[[nodiscard]] bool is_tool(const Command& command, std::string_view tool);

}  // namespace benchpair::frameworks
