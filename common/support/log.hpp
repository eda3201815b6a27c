#pragma once

#include <string>
#include <string_view>

/// Messages for standard error. Each line starts with the program's name and is made inert, so
/// text from an artifact or a child cannot steer a terminal or a workflow runner.
namespace benchpair::log {

void start(const std::string& program);
void info(std::string_view message);
void warning(std::string_view message);
void error(std::string_view message);

/// Whether `descriptor` is a terminal that can redraw a line.
[[nodiscard]] bool is_terminal(int descriptor);
/// As `is_terminal`, unless NO_COLOR is set.
[[nodiscard]] bool wants_colour(int descriptor);

}  // namespace benchpair::log
