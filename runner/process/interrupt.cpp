#include "runner/process/interrupt.hpp"

#include <sys/eventfd.h>

#include <csignal>

namespace benchpair::process {
namespace {

volatile std::sig_atomic_t interrupted = 0;
int wake_up = -1;

void note_interrupt(int /*signal*/) {
  interrupted = 1;
  eventfd_write(wake_up, 1);
}

}  // namespace

void catch_interrupts() {
  wake_up = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  std::signal(SIGINT, note_interrupt);
  std::signal(SIGTERM, note_interrupt);
  // Under nohup, a hang-up stays ignored.
  if (std::signal(SIGHUP, note_interrupt) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
}

void throw_if_interrupted() {
  if (interrupted != 0) throw Interrupted();
}

InterruptOnHold::InterruptOnHold() : was_interrupted_(interrupted != 0) {
  if (!was_interrupted_) return;
  interrupted = 0;
  eventfd_t drained = 0;
  eventfd_read(wake_up, &drained);
}

InterruptOnHold::~InterruptOnHold() {
  if (was_interrupted_) note_interrupt(0);
}

int interrupt_descriptor() {
  return wake_up;
}

}  // namespace benchpair::process
