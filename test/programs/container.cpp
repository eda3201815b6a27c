// Preloaded, it makes this machine look like a container that lacks what the variable LACKS names:
// "children", "clock" or "affinity".

#include <fcntl.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>
#include <cstdlib>
#include <ctime>
#include <string_view>

namespace {

bool lacks(std::string_view what) {
  const char* lacking = std::getenv("LACKS");
  return lacking != nullptr && what == lacking;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved.
extern "C" {

int open(const char* path, int flags, ...) {
  if (lacks("children") && std::string_view(path).ends_with("/children")) return errno = ENOENT, -1;
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = va_arg(rest, mode_t);
  va_end(rest);
  return static_cast<int>(syscall(SYS_openat, AT_FDCWD, path, flags, mode));
}

int sched_setaffinity(pid_t pid, size_t size, const cpu_set_t* set) noexcept {
  if (lacks("affinity")) return errno = EPERM, -1;
  return static_cast<int>(syscall(SYS_sched_setaffinity, pid, size, set));
}

int clock_gettime(clockid_t clock, timespec* time) noexcept {
  const auto result = static_cast<int>(syscall(SYS_clock_gettime, clock, time));
  if (lacks("clock") && (clock < 0 || clock == CLOCK_PROCESS_CPUTIME_ID))
    time->tv_nsec -= time->tv_nsec % 10'000'000;
  return result;
}

pid_t wait4(pid_t pid, int* status, int options, rusage* usage) noexcept {
  const auto result = static_cast<pid_t>(syscall(SYS_wait4, pid, status, options, usage));
  if (!lacks("clock") || usage == nullptr) return result;
  for (timeval* time : {&usage->ru_utime, &usage->ru_stime})
    time->tv_usec -= time->tv_usec % 10'000;
  return result;
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
