#include "runner/process/punctuality.hpp"

#include <sys/syscall.h>
#include <sys/timerfd.h>

#include <system_error>

namespace benchpair::process {
namespace {

/// Long enough for the usual wake-up to come first.
constexpr std::chrono::nanoseconds kGrace = std::chrono::microseconds(150);

timespec timespec_of(std::chrono::nanoseconds time) {
  return {time.count() / 1'000'000'000, time.count() % 1'000'000'000};
}

void set_slice(std::uint64_t nanoseconds) {
  // The kernel's sched_attr, whose own header clashes with <sched.h>.
  struct {
    std::uint32_t size, policy;
    std::uint64_t flags;
    std::int32_t nice;
    std::uint32_t priority;
    std::uint64_t runtime, deadline, period;
  } attributes{};
  if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) != 0) return;
  attributes.runtime = nanoseconds;
  syscall(SYS_sched_setattr, 0, &attributes, 0);
}

}  // namespace

Punctuality::Punctuality() : timer_(timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC)) {
  set_slice(100'000);
  try {
    nudger_ = std::thread([this] {
      for (std::uint64_t times = 0; !is_over_ && read(timer_.get(), &times, sizeof times) > 0;) {
      }
    });
  } catch (const std::system_error&) {
    // At a limit on threads, some turns are merely longer.
  }
}

Punctuality::~Punctuality() {
  is_over_ = true;
  expect_at(Clock::now() - kGrace);
  if (nudger_.joinable()) nudger_.join();
  set_slice(0);
}

void Punctuality::expect_at(Clock::time_point time) {
  const itimerspec from_then_on{timespec_of(kGrace), timespec_of(time.time_since_epoch() + kGrace)};
  timerfd_settime(timer_.get(), TFD_TIMER_ABSTIME, &from_then_on, nullptr);
}

void Punctuality::rest() {
  const itimerspec never{};
  timerfd_settime(timer_.get(), 0, &never, nullptr);
}

}  // namespace benchpair::process
