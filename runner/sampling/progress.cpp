#include "runner/sampling/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "common/files/files.hpp"
#include "common/support/inert.hpp"
#include "common/support/log.hpp"
#include "common/support/text.hpp"

namespace benchpair {
namespace {

constexpr std::string_view kWipeLine = "\r\x1b[K";

std::size_t terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 2 ? size.ws_col : 80;
}

}  // namespace

Progress::Progress(std::string_view title, std::string_view activity)
    : title_(fmt::format("{} {}", activity, title)), on_terminal_(log::is_terminal(STDERR_FILENO)) {
  if (!on_terminal_) log::info(one_line(title_));
}

Progress::~Progress() {
  if (on_terminal_) std::ignore = write_all(STDERR_FILENO, kWipeLine);
}

void Progress::update(std::size_t pairs, double seconds_left, bool at_most) {
  constexpr std::size_t kBarWidth = 20;
  if (seconds_since(shown_) < (on_terminal_ ? 0.1 : 10)) return;
  shown_ = Clock::now();
  const auto left = std::lround(std::ceil(std::max(0.0, seconds_left)));
  const std::string state = fmt::format("{}, {} {}:{:02} left", count_of(pairs, "pair"),
                                        at_most ? "at most" : "about", left / 60, left % 60);
  if (!on_terminal_) {
    log::info(fmt::format("{}: {}", one_line(title_), state));
    return;
  }
  const double spent = seconds_since(started_);
  const auto filled =
      static_cast<std::size_t>(kBarWidth * spent / (spent + static_cast<double>(left)));
  const std::string line =
      fmt::format("[{:<{}}] {}  {}", std::string(filled, '#'), kBarWidth, state, title_);
  std::ignore =
      write_all(STDERR_FILENO, std::string(kWipeLine) + one_line(line, terminal_columns() - 2));
}

}  // namespace benchpair
