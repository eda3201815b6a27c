#include "runner/process/child.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <memory>

#include "common/files/descriptor.hpp"
#include "runner/process/file_log.hpp"
#include "runner/process/inheritance.hpp"

namespace benchpair::process {
namespace {

/// One of two slots in a page that a forked child shares with us.
volatile int* next_error_slot() {
  static auto* const slots =
      static_cast<volatile int*>(mmap(nullptr, sizeof(int) * kMostLaunches, PROT_READ | PROT_WRITE,
                                      MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  static std::size_t used = 0;
  return slots + used++ % kMostLaunches;
}

struct Image {
  const Launch* launch;
  char* const* arguments;
  char* const* environment;
  bool stop;
  volatile int* error;
};

[[noreturn]] void execute(const Image& image) {
  if (chdir(image.launch->directory.c_str()) == 0)
    execve(image.launch->program.c_str(), image.arguments, image.environment);
  *image.error = errno;
  _exit(127);
}

[[gnu::noinline]] int status_of_one_run(const Image& image) {
  lseek(STDIN_FILENO, 0, SEEK_SET);
  // NOLINTNEXTLINE(clang-analyzer-security.insecureAPI.vfork)
  const pid_t pid = vfork();
  if (pid == 0) execute(image);  // NOLINT(clang-analyzer-unix.Vfork)
  int status = 0;
  if (pid < 0 || TEMP_FAILURE_RETRY(waitpid(pid, &status, 0)) < 0) *image.error = errno;
  return status;
}

/// Ends as the first run that ends otherwise than the one before it, or else as the last.
[[noreturn]] void execute_in_a_row(const Image& image) {
  // No exec closes them here, and a pipe that stays open would never reach its end.
  closefrom(STDERR_FILENO + 1);
  const int first = status_of_one_run(image);
  int status = first;
  for (std::size_t run = 1; run < image.launch->runs && status == first && WIFEXITED(status); ++run)
    status = status_of_one_run(image);
  if (status == 0) status = first;
  if (WIFSIGNALED(status)) {
    prctl(PR_SET_DUMPABLE, 0);
    ::kill(getpid(), WTERMSIG(status));
  }
  _exit(WEXITSTATUS(status));
}

/// Runs between fork and exec. After vfork, it makes system calls and nothing else.
[[noreturn]] void become(const Image& image) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (std::size_t stream = 0; stream < kStreams; ++stream) {
    if (image.launch->streams[stream] >= 0)
      dup2(image.launch->streams[stream], static_cast<int>(stream));
  }
  restore_inheritance();
  if (image.stop) ::kill(getpid(), SIGSTOP);
  if (!image.launch->file_log.empty()) trace_files_into(image.launch->file_log.c_str());
  if (image.launch->runs > 1) execute_in_a_row(image);
  execute(image);
}

[[gnu::noinline]] pid_t spawn(const Image& image) {
  // vfork copies no page tables, which would be timed; but its child cannot stop before exec.
  // NOLINTNEXTLINE(clang-analyzer-security.insecureAPI.vfork)
  const pid_t pid =
      image.stop || !image.launch->file_log.empty() || image.launch->runs > 1 ? fork() : vfork();
  if (pid == 0) become(image);  // NOLINT(clang-analyzer-unix.Vfork)
  return pid;
}

/// For a kernel that does not list a thread's children.
std::vector<pid_t> children_by_search(pid_t parent) {
  std::vector<pid_t> children;
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir("/proc"), closedir);
  while (const dirent* entry = folder ? readdir(folder.get()) : nullptr) {
    const auto pid = parse_unsigned(entry->d_name);
    // "1234 (name) R PARENT ...".
    const std::string stat = pid ? text_if_any(fmt::format("/proc/{}/stat", *pid)) : "";
    const auto name_end = stat.rfind(") ");
    if (name_end != std::string::npos &&
        std::strtol(stat.c_str() + name_end + 3, nullptr, 10) == parent)
      children.push_back(static_cast<pid_t>(pid.value_or(0)));
  }
  return children;
}

double milliseconds_of(const timeval& time) {
  return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_usec) / 1e3;
}

}  // namespace

std::vector<char*> pointers_to(const Strings& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const auto& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

Child::Child(const Launch& launch, Start start) : start_error_(next_error_slot()) {
  const auto arguments = pointers_to(launch.arguments);
  const auto environment = pointers_to(launch.environment);
  const bool stop = start == Start::kStoppedBeforeExec;
  *start_error_ = 0;
  exit_.started = Clock::now();
  pid_ = spawn({&launch, arguments.data(), environment.data(), stop, start_error_});
  if (pid_ < 0) {
    ended_ = true;
    exit_.code = errno;
  } else if (stop) {
    collect(WUNTRACED);
  }
}

Child::Child() : pid_(fork()), ended_(pid_ < 0), start_error_(nullptr) {
  if (pid_ != 0) {
    collect(WUNTRACED);
    return;
  }
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  ::kill(getpid(), SIGSTOP);
  while (true) asm volatile("");
}

void Child::collect(int options) {
  int status = 0;
  rusage usage{};
  if (ended_ || TEMP_FAILURE_RETRY(wait4(pid_, &status, options, &usage)) != pid_ ||
      WIFSTOPPED(status))
    return;
  ended_ = true;
  exit_.ended = Clock::now();
  exit_.ending = WIFEXITED(status) ? Ending::kExited : Ending::kSignalled;
  exit_.code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
  exit_.cpu_ms = milliseconds_of(usage.ru_utime) + milliseconds_of(usage.ru_stime);
  exit_.peak_rss_bytes = static_cast<double>(usage.ru_maxrss) * 1024;
  if (start_error_ != nullptr && *start_error_ != 0) {
    exit_.ending = Ending::kNotStarted;
    exit_.code = *start_error_;
  }
}

bool Child::has_ended() {
  collect(WNOHANG);
  return ended_;
}

void Child::kill(Ending why) {
  if (has_ended()) return;
  signal_group(SIGKILL);
  ::kill(pid_, SIGKILL);
  collect(0);
  exit_.ending = why;
}

void Child::signal_group(int signal) const {
  if (pid_ > 0) ::kill(-pid_, signal);
}

std::vector<pid_t> children_of(pid_t pid, const std::function<void(const std::string&)>& visit) {
  // Plain system calls, since lockstep does this between turns.
  static const bool has_lists = static_cast<bool>(Descriptor(
      open(fmt::format("/proc/{0}/task/{0}/children", getpid()).c_str(), O_RDONLY | O_CLOEXEC)));
  std::string listed;
  const std::string tasks = "/proc/" + std::to_string(pid) + "/task/";
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(tasks.c_str()), closedir);
  while (const dirent* task = folder ? readdir(folder.get()) : nullptr) {
    if (task->d_name[0] == '.') continue;
    const std::string thread = tasks + task->d_name;
    if (visit) visit(thread);
    if (has_lists) listed += text_if_any(thread + "/children");
  }
  if (!has_lists) return children_by_search(pid);
  std::vector<pid_t> children;
  for (const auto& word : split(listed)) children.push_back(std::stoi(word));
  return children;
}

std::vector<pid_t> descendants(pid_t of) {
  std::vector<pid_t> found{of};
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const pid_t child : children_of(found[next])) found.push_back(child);
  }
  found.erase(found.begin());
  return found;
}

void kill_descendants() {
  // Orphans become our children, so no child left means no descendant left. The bound is for one
  // that we may not kill or cannot see, which must not stall the run.
  constexpr int kMostRounds = 2000;
  for (int round = 0; round < kMostRounds; ++round) {
    pid_t reaped = 0;
    while ((reaped = waitpid(-1, nullptr, WNOHANG)) > 0) {
    }
    if (reaped < 0) return;
    for (const pid_t pid : descendants()) ::kill(pid, SIGKILL);
    usleep(1000);
  }
}

}  // namespace benchpair::process
