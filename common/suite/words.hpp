#pragma once

#include <map>

#include "common/support/text.hpp"

namespace benchpair {

/// Values for `{name}` placeholders.
using Variables = std::map<std::string, std::string>;

[[nodiscard]] bool is_variable_name(std::string_view name);

/// Splits at blanks, with a shell's quotes and backslashes, and expands nothing. Throws InputError
/// for an open quote, an empty command, or an operator that only a shell would understand.
[[nodiscard]] Strings split_words(std::string_view command);

/// The text as one word of a shell command, quoted only if it has to be.
[[nodiscard]] std::string shell_word(std::string_view text);

/// Replaces the placeholders that `variables` knows, in one pass. Other braces stay.
[[nodiscard]] std::string fill(std::string_view text, const Variables& variables);

/// Takes the words of the form NAME=value off the front, as a shell does before a command.
[[nodiscard]] Variables take_assignments(Strings& words);

/// What to execute. A placeholder's value never becomes syntax, with or without a shell.
/// With one, `${name}` is the shell's variable, which has the placeholder's value unless it is set.
[[nodiscard]] Strings command_words(std::string_view command, const Variables& variables,
                                    bool shell);

}  // namespace benchpair
