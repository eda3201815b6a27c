#include "runner/process/counter.hpp"

#include <linux/perf_event.h>
#include <sys/syscall.h>

namespace benchpair::process {

InstructionCounter::InstructionCounter(pid_t pid) {
  perf_event_attr event{};
  event.size = sizeof event;
  event.type = PERF_TYPE_HARDWARE;
  event.config = PERF_COUNT_HW_INSTRUCTIONS;
  event.disabled = event.enable_on_exec = event.inherit = 1;
  event.exclude_kernel = event.exclude_hv = 1;
  // A counter that had to share the hardware would undercount; a pinned one reads nothing instead.
  event.pinned = 1;
  counter_ = Descriptor(
      static_cast<int>(syscall(SYS_perf_event_open, &event, pid, -1, -1, PERF_FLAG_FD_CLOEXEC)));
}

bool InstructionCounter::is_available() {
  return static_cast<bool>(InstructionCounter(getpid()).counter_);
}

std::uint64_t InstructionCounter::count() const {
  std::uint64_t count = 0;
  return read(counter_.get(), &count, sizeof count) == sizeof count ? count : 0;
}

}  // namespace benchpair::process
