#include "common/support/log.hpp"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include "common/support/environment.hpp"
#include "common/support/inert.hpp"
#include "common/support/text.hpp"

namespace benchpair::log {
namespace {

void write(spdlog::level::level_enum level, std::string_view label, std::string_view message) {
  constexpr std::size_t kLongestLine = 2000;
  const std::string shown = censored(message);
  for (const auto line : split_lines(shown)) {
    spdlog::log(level, "{}{}", label, one_line(line, kLongestLine));
    label = "  ";
  }
}

}  // namespace

void start(const std::string& program) {
  auto logger =
      std::make_shared<spdlog::logger>(program, std::make_shared<spdlog::sinks::stderr_sink_st>());
  // On a terminal, a message first wipes the progress bar.
  logger->set_pattern(is_terminal(STDERR_FILENO) ? "\r\x1b[K%n: %v" : "%n: %v");
  spdlog::set_default_logger(std::move(logger));
}

void info(std::string_view message) {
  write(spdlog::level::info, "", message);
}
void warning(std::string_view message) {
  write(spdlog::level::warn, "warning: ", message);
}
void error(std::string_view message) {
  write(spdlog::level::err, "error: ", message);
}

bool is_terminal(int descriptor) {
  return isatty(descriptor) == 1 && environment_value("TERM") != "dumb";
}

bool wants_colour(int descriptor) {
  return is_terminal(descriptor) && environment_value("NO_COLOR").empty();
}

}  // namespace benchpair::log
