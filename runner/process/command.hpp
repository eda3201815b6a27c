#pragma once

#include <map>

#include "common/files/files.hpp"
#include "common/support/environment.hpp"
#include "runner/process/job.hpp"

namespace benchpair::process {

struct Command {
  Strings words;
  fs::path directory = ".";
  /// Laid over the inherited environment.
  Environment environment;
  /// The file for standard input, which is otherwise empty.
  fs::path input;
  /// Otherwise standard output goes to /dev/null.
  bool keep_output = true;
  /// The command is ended once this has appeared on standard output.
  std::string ready_text;
  /// It reads requests from descriptor 3, and writes replies to 4.
  bool talks = false;
  /// Or else it opens the pipes `requests` and `replies`, which are made in this folder.
  fs::path talks_in;
  /// If not empty, the files that it uses are logged here.
  fs::path file_log;
  /// So many times in a row, which count as one.
  std::size_t runs = 1;
};

/// The value that it would have; empty for none.
[[nodiscard]] std::string variable_of(const Command& command, const std::string& name);

/// By its name, such as "python3.11".
[[nodiscard]] bool is_interpreter(const fs::path& program);

/// The program that the first word names, looked up as a shell in the command's folder would.
[[nodiscard]] std::optional<fs::path> find_program(const Command& command);

/// Adds to a variable that lists things, such as a search path, keeping what the command would have
/// had.
void prepend_to(Command& command, const std::string& variable, const std::string& item,
                char separator);

/// The words that start this program again as the helper called `name`, to run other commands.
[[nodiscard]] Strings helper_words(std::string_view name, const Strings& arguments);
/// How the first argument of such a program begins.
inline constexpr std::string_view kHelperMark = "--be-helper=";

/// Without its streams.
[[nodiscard]] Launch launch_of(const Command& command);

struct Outcome {
  Exit exit;
  std::string output;
  /// The end of standard error.
  std::string errors;
  std::optional<Clock::time_point> ready;
  /// It was ended for printing more than `kLargestFile`.
  bool flooded = false;

  [[nodiscard]] bool succeeded() const { return exit.ending == Ending::kExited && exit.code == 0; }
  /// "exited with code 2", "was killed by signal 11 (Segmentation fault)".
  [[nodiscard]] std::string describe() const;
  /// The last lines of standard error, or else of standard output, to follow a message's first
  /// line.
  [[nodiscard]] std::string last_words() const;
};

}  // namespace benchpair::process
