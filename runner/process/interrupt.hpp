#pragma once

#include <stdexcept>

namespace benchpair::process {

/// Thrown where a command runs, after Ctrl-C, SIGTERM or SIGHUP. The command is gone by then.
class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

/// From now on those signals ask for an orderly end.
void catch_interrupts();
void throw_if_interrupted();

/// While it lives, commands can run after an interrupt, to clean up. A further interrupt ends them.
class InterruptOnHold {
 public:
  InterruptOnHold();
  InterruptOnHold(const InterruptOnHold&) = delete;
  InterruptOnHold& operator=(const InterruptOnHold&) = delete;
  ~InterruptOnHold();

 private:
  bool was_interrupted_;
};

/// Readable once interrupted; -1 before `catch_interrupts`.
[[nodiscard]] int interrupt_descriptor();

}  // namespace benchpair::process
