#include "runner/process/file_log.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <set>
#include <vector>

#include "common/files/descriptor.hpp"
#include "common/support/text.hpp"
#include "runner/process/listeners.hpp"
#include "runner/process/trace_stop.hpp"

namespace benchpair::process {
namespace {

// A record is a mark, a detail, a space, a path or an address, and a NUL. The detail is an executed
// file's version, or an opened one's identity.
constexpr char kRead = 'r';
constexpr char kExecuted = 'x';
/// Opened for writing: while it was empty, only to add to it, or also to read it.
constexpr char kMade = 'm';
constexpr char kWritten = 'w';
constexpr char kUpdated = 'u';
constexpr char kConnected = 'c';
constexpr char kListed = 'd';
/// The detail is the breakpoint's offset.
constexpr char kTrapped = 't';
constexpr std::string_view kRefused("!\0", 2);

std::int64_t nanoseconds_of(const timespec& time) {
  return std::int64_t{time.tv_sec} * 1'000'000'000 + time.tv_nsec;
}

bool stop_at_opens(bool also_at_new_code) {
  std::vector<std::uint32_t> calls{SYS_openat, SYS_openat2, SYS_connect};
#ifdef SYS_open
  calls.push_back(SYS_open);
#endif
  std::vector<sock_filter> filter{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
  for (const std::uint32_t call : calls) {
    filter.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1));
    filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRACE));
  }
  if (also_at_new_code) {
    filter.insert(filter.end(),
                  {BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mmap, 0, 3),
                   BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[2])),
                   BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, PROT_EXEC, 0, 1),
                   BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRACE)});
  }
  filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
  const sock_fprog program{static_cast<unsigned short>(filter.size()), filter.data()};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

class Tracer {
 public:
  Tracer(int log, Traps traps) : log_(log), traps_(std::move(traps)) {}

  [[noreturn]] void follow(pid_t root) {
    note_descriptor(root, STDIN_FILENO);
    while (true) take_in(TraceStop::wait(root).value());
  }

 private:
  void take_in(const TraceStop& stop) {
    const pid_t pid = stop.thread();
    __ptrace_syscall_info call{};
    const bool begins = stop.kind() == TraceStop::Kind::kCallBegins;
    if (begins || stop.kind() == TraceStop::Kind::kCallEnded)
      ptrace(PTRACE_GET_SYSCALL_INFO, pid, sizeof call, &call);
    if (call.op == PTRACE_SYSCALL_INFO_SECCOMP && call.seccomp.nr == SYS_connect) {
      note_address(pid, call.seccomp.args[1], call.seccomp.args[2]);
    } else if (begins) {
      if (call.seccomp.nr == SYS_mmap) mapping_.insert(pid);
      stop.run_to_end_of_call();
      return;
    }
    const bool is_exec = stop.kind() == TraceStop::Kind::kExec;
    if (is_exec) {
      note_executable(pid);
      traps_.forget(pid);
    }
    if (is_exec || (call.op == PTRACE_SYSCALL_INFO_EXIT && mapping_.erase(pid) > 0)) {
      if (!traps_.arm(pid)) std::ignore = write_all(log_, kRefused);
    } else if (call.op == PTRACE_SYSCALL_INFO_EXIT && call.exit.is_error == 0) {
      note_descriptor(pid, call.exit.rval);
    }
    if (const auto place = stop.is_trap() ? traps_.spring(pid) : std::nullopt) {
      note(kTrapped, std::to_string(place->second), place->first);
      stop.resume_without_signal();
    } else {
      stop.resume();
    }
  }

  void note_address(pid_t pid, std::uint64_t place, std::uint64_t size) {
    std::array<char, 128> bytes{};
    const iovec ours{bytes.data(), std::min<std::size_t>(size, bytes.size())};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is an address in the other process.
    const iovec theirs{reinterpret_cast<void*>(place), ours.iov_len};
    if (process_vm_readv(pid, &ours, 1, &theirs, 1, 0) > 0)
      note(kConnected, "", local_address({bytes.data(), ours.iov_len}));
  }

  void note_descriptor(pid_t pid, std::int64_t descriptor) {
    const std::string link = fmt::format("/proc/{}/fd/{}", pid, descriptor);
    // The link's own permissions tell how the file was opened.
    struct stat opened {};
    struct statx file {};
    if (statx(AT_FDCWD, link.c_str(), 0, STATX_BASIC_STATS | STATX_BTIME, &file) != 0) return;
    if (S_ISDIR(file.stx_mode)) note(kListed, "", target_of(link));
    if (!S_ISREG(file.stx_mode) || lstat(link.c_str(), &opened) != 0) return;
    char mark = (opened.st_mode & S_IRUSR) != 0 ? kUpdated : kWritten;
    if (file.stx_size == 0) mark = kMade;
    if ((opened.st_mode & S_IWUSR) == 0) mark = kRead;
    // The number of a file that is gone is soon given to another.
    note(mark,
         fmt::format("{}:{}:{}.{}", file.stx_dev_minor, file.stx_ino, file.stx_btime.tv_sec,
                     file.stx_btime.tv_nsec),
         target_of(link));
  }

  void note_executable(pid_t pid) {
    const std::string link = fmt::format("/proc/{}/exe", pid);
    note(kExecuted, std::to_string(time_of_change(link)), target_of(link));
  }

  static std::string target_of(const std::string& link) {
    std::error_code gone;
    return fs::read_symlink(link, gone);
  }

  void note(char mark, const std::string& detail, const std::string& subject) {
    const std::string record = mark + detail + ' ' + subject + '\0';
    if (!subject.empty() && noted_.insert(record).second) std::ignore = write_all(log_, record);
  }

  int log_;
  Traps traps_;
  /// Those that are in a call of mmap.
  std::set<pid_t> mapping_;
  std::set<std::string> noted_;
};

}  // namespace

void trace_files_into(const char* log) {
  const Descriptor file(open(log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR));
  Traps traps(log);
  std::array<int, 2> go{};
  const pid_t pid = pipe2(go.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (pid <= 0) {
    // Without a tracer, the filter would make every open fail.
    bool is_traced = false;
    if (pid < 0 || read(go[0], &is_traced, 1) != 1 || !is_traced ||
        !stop_at_opens(traps.are_planned()))
      std::ignore = write_all(file.get(), kRefused);
    return;
  }
  const bool is_traced = seize(pid, PTRACE_O_TRACESECCOMP);
  std::ignore = write(go[1], &is_traced, 1);
  // The command's pipes must close when it closes them.
  dup2(file.get(), STDIN_FILENO);
  closefrom(STDIN_FILENO + 1);
  Tracer(STDIN_FILENO, std::move(traps)).follow(pid);
}

std::optional<FileLog> read_file_log(const fs::path& log) {
  if (!fs::exists(log)) return std::nullopt;
  FileLog seen;
  std::set<std::string> made;
  for (const auto& record : split(read_file(log), {"\0", 1})) {
    const char mark = record[0];
    if (mark == kRefused[0]) return std::nullopt;
    const std::string detail = record.substr(1, record.find(' ') - 1);
    const std::string subject = record.substr(record.find(' ') + 1);
    if (mark == kConnected) seen.addresses.insert(subject);
    if (mark == kListed) seen.folders.insert(subject);
    if (mark == kTrapped) seen.trapped.emplace(subject, std::stoull(detail));
    if (mark == kExecuted) seen.used[subject].executed_version = std::stoll(detail);
    if (mark == kRead) seen.used[subject];
    if (mark == kMade) made.insert(detail);
    if (mark == kMade || mark == kWritten || mark == kUpdated) seen.written.insert(detail);
    if (mark != kRead && mark != kUpdated) continue;
    if (made.contains(detail)) {
      seen.read_back.insert(subject);
    } else {
      seen.inputs.emplace(subject, detail);
    }
  }
  return seen;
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
