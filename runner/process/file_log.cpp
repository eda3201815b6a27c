#include "runner/process/file_log.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <set>
#include <vector>

#include "common/files/descriptor.hpp"
#include "common/support/text.hpp"
#include "runner/process/trace_stop.hpp"

namespace benchpair::process {
namespace {

// A record is a mark, a path and a NUL. An executed file's has its version and a space before the
// path.
constexpr char kRead = 'r';
constexpr char kExecuted = 'x';
constexpr std::string_view kRefused("!\0", 2);

std::int64_t nanoseconds_of(const timespec& time) {
  return std::int64_t{time.tv_sec} * 1'000'000'000 + time.tv_nsec;
}

bool stop_at_opens() {
  std::vector<std::uint32_t> calls{SYS_openat, SYS_openat2};
#ifdef SYS_open
  calls.push_back(SYS_open);
#endif
  std::vector<sock_filter> filter{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
  for (const std::uint32_t call : calls) {
    filter.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1));
    filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRACE));
  }
  filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
  const sock_fprog program{static_cast<unsigned short>(filter.size()), filter.data()};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

class Tracer {
 public:
  explicit Tracer(int log) : log_(log) {}

  [[noreturn]] void follow(pid_t root) {
    note_descriptor(root, STDIN_FILENO);
    while (true) take_in(TraceStop::wait(root).value());
  }

 private:
  void take_in(const TraceStop& stop) {
    const pid_t pid = stop.thread();
    if (stop.kind() == TraceStop::Kind::kCallBegins) {
      stop.run_to_end_of_call();
      return;
    }
    if (stop.kind() == TraceStop::Kind::kExec) note_executable(pid);
    if (__ptrace_syscall_info call{};
        stop.kind() == TraceStop::Kind::kCallEnded &&
        ptrace(PTRACE_GET_SYSCALL_INFO, pid, sizeof call, &call) > 0 &&
        call.op == PTRACE_SYSCALL_INFO_EXIT && call.exit.is_error == 0)
      note_descriptor(pid, call.exit.rval);
    stop.resume();
  }

  void note_descriptor(pid_t pid, std::int64_t descriptor) {
    // The link's own permissions tell how the file was opened. One that is written is no input.
    const std::string link = fmt::format("/proc/{}/fd/{}", pid, descriptor);
    struct stat status {};
    if (lstat(link.c_str(), &status) == 0 && (status.st_mode & S_IWUSR) == 0) note(link, {kRead});
  }

  void note_executable(pid_t pid) {
    const std::string link = fmt::format("/proc/{}/exe", pid);
    note(link, fmt::format("{}{} ", kExecuted, time_of_change(link)));
  }

  void note(const std::string& link, const std::string& mark) {
    std::error_code gone;
    if (!fs::is_regular_file(link, gone)) return;
    const std::string record = mark + fs::read_symlink(link, gone).string() + '\0';
    if (!gone && noted_.insert(record).second) std::ignore = write_all(log_, record);
  }

  int log_;
  std::set<std::string> noted_;
};

}  // namespace

void trace_files_into(const char* log) {
  const Descriptor file(open(log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR));
  std::array<int, 2> go{};
  const pid_t pid = pipe2(go.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (pid <= 0) {
    // Without a tracer, the filter would make every open fail.
    bool is_traced = false;
    if (pid < 0 || read(go[0], &is_traced, 1) != 1 || !is_traced || !stop_at_opens())
      std::ignore = write_all(file.get(), kRefused);
    return;
  }
  const bool is_traced = seize(pid, PTRACE_O_TRACESECCOMP);
  std::ignore = write(go[1], &is_traced, 1);
  // The command's pipes must close when it closes them.
  dup2(file.get(), STDIN_FILENO);
  closefrom(STDIN_FILENO + 1);
  Tracer(STDIN_FILENO).follow(pid);
}

std::optional<UsedFiles> read_file_log(const fs::path& log) {
  if (!fs::exists(log)) return std::nullopt;
  UsedFiles files;
  for (const auto& record : split(read_file(log), {"\0", 1})) {
    if (record[0] == kRefused[0]) return std::nullopt;
    const auto path = record.find('/');
    if (path == std::string::npos) continue;
    FileUse& use = files[record.substr(path)];
    if (record[0] == kExecuted) use.executed_version = std::stoll(record.substr(1));
  }
  return files;
}

std::int64_t file_clock_now() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME_COARSE, &now);
  return nanoseconds_of(now);
}

std::int64_t next_file_clock_tick() {
  // Some file systems take the precise time, which is ahead of the ticks.
  timespec precise{};
  clock_gettime(CLOCK_REALTIME, &precise);
  while (file_clock_now() <= nanoseconds_of(precise)) usleep(1000);
  return file_clock_now();
}

std::int64_t time_of_change(const fs::path& file) {
  struct stat status {};
  return stat(file.c_str(), &status) == 0 ? nanoseconds_of(status.st_ctim) : 0;
}

}  // namespace benchpair::process
