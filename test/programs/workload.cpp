// A program whose cost is known, for tests and benchmarks. Its arguments are steps, done in order:
//
//   spin N        N thousand steps of arithmetic       sleep MS      sleep
//   sync N        N small synchronous writes           memory MIB    touch that much memory
//   walk KIB N    N thousand random reads in KIB       rarely N X    in one run of N, spin X
//   detach N      spin N in a child of its own session, and wait until it closes a pipe
//   daemon FILE   leave a child behind that holds a lock on FILE
//   lock FILE     fail if another run holds a lock on FILE, or else hold it
//   hold FILE     hold a shared lock on FILE           stubborn      ignore all signals
//   say TEXT      print a line                         complain TEXT print it on standard error
//   flood MIB     print that much on both streams      cpus          print how many are allowed
//   trace FILE A N   spin N, and add the letter A to FILE at each step, and its capital at SIGCONT
//   start         start a stopwatch                    report        print its reading as wallMs
//   both N        spin N here and in a child at once   untraceable   run the next words where
//   ptrace fails crash         abort                                exit N        exit with that
//   code

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cctype>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

namespace {

std::uint64_t mix(std::uint64_t state) {
  return (state ^ (state >> 29U)) * 0x9E3779B97F4A7C15U + 1;
}

/// Four chains keep the core busy, so that it feels its neighbours as real code does.
void spin(std::uint64_t thousands) {
  std::array<std::uint64_t, 4> states{1, 2, 3, 4};
  for (std::uint64_t i = 0; i < thousands * 1000; ++i) {
    for (auto& state : states) state = mix(state);
    asm volatile("" : "+r"(states[0]), "+r"(states[1]), "+r"(states[2]), "+r"(states[3]));
  }
}

void walk(std::uint64_t kibibytes, std::uint64_t thousands) {
  const std::uint64_t size = kibibytes * 1024;
  auto* bytes = static_cast<unsigned char*>(std::malloc(size));
  std::memset(bytes, 1, size);
  asm volatile("" : : "r"(bytes) : "memory");
  std::uint64_t state = 1;
  for (std::uint64_t i = 0; i < thousands * 1000; ++i)
    state = mix(state + bytes[((state >> 32U) * size) >> 32U]);
  asm volatile("" : : "r"(state));
  std::free(bytes);
}

void write_synchronously(std::uint64_t count) {
  const int file = open(".", O_TMPFILE | O_WRONLY, S_IRUSR | S_IWUSR);
  for (std::uint64_t i = 0; i < count; ++i) {
    if (write(file, "x", 1) != 1 || fsync(file) != 0) std::abort();
  }
}

void detach(std::uint64_t thousands) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) std::abort();
  if (fork() == 0) {
    setsid();
    spin(thousands);
    _exit(0);
  }
  close(ends[1]);
  if (char byte = 0; read(ends[0], &byte, 1) != 0) std::abort();
}

void spin_with_a_child(std::uint64_t thousands) {
  const pid_t child = fork();
  spin(thousands);
  if (child == 0) _exit(0);
  waitpid(child, nullptr, 0);
}

/// As a container's seccomp profile may.
void run_without_ptrace(char** words) {
  std::array<sock_filter, 4> filter{{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
                                     BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_ptrace, 0, 1),
                                     BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
                                     BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
  const sock_fprog program{filter.size(), filter.data()};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0)
    execvp(words[0], words);
  std::abort();
}

bool lock(const char* path, int how) {
  return flock(open(path, O_RDWR | O_CREAT, S_IRUSR | S_IWUSR), how) == 0;
}

void leave_daemon(const char* path) {
  if (!lock(path, LOCK_SH)) std::abort();
  if (fork() != 0) return;
  setsid();
  sleep(120);
  _exit(0);
}

void flood(std::uint64_t mebibytes) {
  for (std::uint64_t i = 0; i < mebibytes * 1024; ++i) {
    for (FILE* stream : {stdout, stderr}) std::fprintf(stream, "%01023d\n", 0);
  }
}

int trace_file = -1;
char trace_capital = 0;

void trace(const char* path, char letter, std::uint64_t thousands) {
  trace_file = open(path, O_WRONLY | O_APPEND | O_CREAT, S_IRUSR | S_IWUSR);
  trace_capital = static_cast<char>(std::toupper(letter));
  std::signal(SIGCONT, [](int) {
    if (write(trace_file, &trace_capital, 1) != 1) std::abort();
  });
  for (std::uint64_t done = 0; done < thousands; done += 20) {
    spin(20);
    if (write(trace_file, &letter, 1) != 1) std::abort();
  }
}

void report(std::chrono::steady_clock::time_point started) {
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - started;
  std::printf("{\"wallMs\":%f}\n", time.count());
}

bool one_in(std::uint64_t count) {
  std::uint64_t random = 0;
  return getentropy(&random, sizeof random) == 0 && random % count == 0;
}

class Steps {
 public:
  explicit Steps(char** words) : words_(words) {}

  void run() {
    while (*words_ != nullptr) {
      const std::string_view step = word();
      work(step);
      misbehave(step);
      std::fflush(stdout);
    }
  }

 private:
  const char* word() { return *words_ != nullptr ? *words_++ : ""; }
  std::uint64_t number() { return std::strtoull(word(), nullptr, 10); }

  void work(std::string_view step) {
    if (step == "spin") spin(number());
    if (step == "sleep") usleep(static_cast<useconds_t>(1000 * std::strtod(word(), nullptr)));
    if (step == "sync") write_synchronously(number());
    if (step == "memory") walk(1024 * number(), 0);
    if (step == "detach") detach(number());
    if (step == "both") spin_with_a_child(number());
    if (step == "say") std::puts(word());
    if (step == "start") started_ = std::chrono::steady_clock::now();
    if (step == "report") report(started_);
    if (step == "trace") {
      const char* path = word();
      const char letter = *word();
      trace(path, letter, number());
    }
    if (step == "walk" || step == "rarely") {
      const std::uint64_t first = number();
      const std::uint64_t second = number();
      step == "walk" ? walk(first, second) : spin(one_in(first) ? second : 0);
    }
    if (cpu_set_t set; step == "cpus" && sched_getaffinity(0, sizeof set, &set) == 0)
      std::printf("{\"wallMs\":1,\"cpus\":%d}\n", CPU_COUNT(&set));
  }

  void misbehave(std::string_view step) {
    if (step == "untraceable") run_without_ptrace(words_);
    if (step == "daemon") leave_daemon(word());
    if (step == "lock" && !lock(word(), LOCK_EX | LOCK_NB)) std::exit(9);
    if (step == "hold" && !lock(word(), LOCK_SH)) std::abort();
    if (step == "complain") std::fprintf(stderr, "%s\n", word());
    if (step == "flood") flood(number());
    if (step == "exit") std::exit(static_cast<int>(number()));
    for (int signal = 1; step == "stubborn" && signal < SIGSYS; ++signal)
      std::signal(signal, SIG_IGN);
    if (const rlimit no_core{}; step == "crash" && setrlimit(RLIMIT_CORE, &no_core) == 0)
      std::abort();
  }

  char** words_;
  std::chrono::steady_clock::time_point started_;
};

}  // namespace

int main(int /*count*/, char** words) {
  Steps(words + 1).run();
}
