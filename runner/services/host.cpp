#include "runner/services/host.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include "common/json/document.hpp"
#include "common/json/writer.hpp"
#include "common/support/error.hpp"
#include "common/support/inert.hpp"
#include "runner/process/child.hpp"
#include "runner/services/loopback.hpp"

namespace benchpair {
namespace {

constexpr int kRequests = 3;
constexpr int kReplies = 4;

process::Exit exit_of(int status) {
  return WIFEXITED(status) ? process::Exit{process::Ending::kExited, WEXITSTATUS(status)}
                           : process::Exit{process::Ending::kSignalled, WTERMSIG(status)};
}

/// Of a process and all below it.
struct TreeUsage {
  double cpu_ms = 0;
  double peak_bytes = 0;

  void add(pid_t pid) {
    clockid_t clock{};
    timespec time{};
    if (clock_getcpuclockid(pid, &clock) == 0 && clock_gettime(clock, &time) == 0)
      cpu_ms += 1e3 * static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_nsec);
    // The children that it has waited for are counted in ticks, in the 14th and 15th field after
    // its name.
    const std::string stat = text_if_any(fmt::format("/proc/{}/stat", pid));
    const Strings fields = split(stat.substr(stat.rfind(')') + 1));
    for (std::size_t i = 13; i < std::min<std::size_t>(15, fields.size()); ++i)
      cpu_ms +=
          parse_number(fields[i]).value_or(0) * 1e3 / static_cast<double>(sysconf(_SC_CLK_TCK));
    const Strings words = split(text_if_any(fmt::format("/proc/{}/status", pid)));
    if (const auto label = std::ranges::find(words, "VmHWM:"); words.end() - label > 1)
      peak_bytes += 1024 * parse_number(label[1]).value_or(0);
    for (const pid_t child : process::children_of(pid)) add(child);
  }
};

class Host {
 public:
  explicit Host(const json::Node& plan) : plan_(plan), folder_(plan["folder"].text()) {}

  std::string answer(const Strings& request) {
    json::Writer reply;
    reply.object([&] {
      try {
        if (request.at(0) == "start") start();
        if (request.at(0) == "run") run(parse_unsigned(request.at(1)).value_or(1), reply);
        if (request.at(0) == "stop") stop();
      } catch (const RunError& error) {
        reply.field("error", error.what());
      }
    });
    return reply.line();
  }

 private:
  /// Its standard output goes to the first file, and its standard error to the second.
  pid_t spawn(const char* role, const std::string& input, const fs::path& output,
              const fs::path& errors) const {
    const process::Command command{.words = plan_[role]["words"].texts(),
                                   .environment = variables_of(role)};
    const process::Launch launch = process::launch_of(command);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO,
                                     input.empty() ? "/dev/null" : input.c_str(), O_RDONLY, 0);
    constexpr int kWriting = O_WRONLY | O_CREAT | O_TRUNC | O_APPEND;
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, output.c_str(), kWriting,
                                     S_IRUSR | S_IWUSR);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, errors.c_str(), kWriting,
                                     S_IRUSR | S_IWUSR);
    pid_t pid = 0;
    const int error = posix_spawn(&pid, launch.program.c_str(), &files, nullptr,
                                  process::pointers_to(launch.arguments).data(),
                                  process::pointers_to(launch.environment).data());
    posix_spawn_file_actions_destroy(&files);
    if (error == 0) return pid;
    throw RunError("{} {} ({})", role, process::Outcome{{.code = error}}.describe(),
                   quote(command.words.front()));
  }

  [[nodiscard]] Environment variables_of(const char* role) const {
    Environment variables;
    for (const auto& [name, value] : plan_[role]["variables"].members())
      variables[name] = value.text();
    return variables;
  }

  [[noreturn]] void fail_in_server(const std::string& what) const {
    const std::string words = process::Outcome{.output = text_if_any(folder_ / "log")}.last_words();
    throw RunError("server {}{}", what, replace_all(words, "its standard output:", "its log:"));
  }

  void require_server() const {
    int status = 0;
    if (waitpid(server_, &status, WNOHANG) != server_) return;
    fail_in_server(process::Outcome{exit_of(status)}.describe() +
                   (status == 0 ? "; it must stay in the foreground" : ""));
  }

  void start() {
    server_ = spawn("server", "", folder_ / "log", folder_ / "log");
    const std::string ready = plan_["ready"].text();
    const auto port = static_cast<int>(plan_["port"].whole());
    const auto began = Clock::now();
    while (ready.empty() ? !is_listening(port) : !contains(text_if_any(folder_ / "log"), ready)) {
      require_server();
      if (const double seconds = seconds_since(began); seconds > plan_["startSeconds"].number()) {
        fail_in_server(
            fmt::format("did not {} within {:.0f} s; if it needs longer, raise --timeout",
                        ready.empty() ? "listen on {port}" : "print " + quote(ready), seconds));
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  }

  void run_client() const {
    int status = 0;
    TEMP_FAILURE_RETRY(
        waitpid(spawn("client", plan_["input"].text(), folder_ / "output", folder_ / "errors"),
                &status, 0));
    const auto codes = plan_["exitCodes"].items();
    const auto is_it = [&](const json::Node& code) {
      return std::cmp_equal(code.whole(), WEXITSTATUS(status));
    };
    if (WIFEXITED(status) && std::ranges::any_of(codes, is_it)) return;
    // The client may notice before the server has quite ended.
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    require_server();
    const process::Outcome outcome{exit_of(status), text_if_any(folder_ / "output"),
                                   text_if_any(folder_ / "errors")};
    throw RunError("client {}{}", outcome.describe(), outcome.last_words());
  }

  void run(std::uint64_t times, json::Writer& reply) const {
    TreeUsage before;
    before.add(server_);
    const auto began = Clock::now();
    for (std::uint64_t i = 0; i < times; ++i) run_client();
    const double ms = process::milliseconds(Clock::now() - began);
    TreeUsage after;
    after.add(server_);
    require_server();
    reply.field("ms", ms);
    reply.field("serverCpuMs", std::max(0.0, after.cpu_ms - before.cpu_ms));
    reply.field("serverPeakBytes", after.peak_bytes);
  }

  void stop() const {
    std::vector<pid_t> all = process::descendants();
    std::ranges::reverse(all);
    for (const pid_t pid : all) kill(pid, SIGTERM);
    const auto began = Clock::now();
    while (waitpid(server_, nullptr, WNOHANG) == 0 && seconds_since(began) < 1)
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }

  json::Node plan_;
  fs::path folder_;
  pid_t server_ = -1;
};

}  // namespace

process::Command host_command(const Hosting& hosting) {
  // The host has the variables that the two have in common, so that a profiler can add to them.
  process::Command host{.directory = hosting.client.directory,
                        .keep_output = false,
                        .talks = true,
                        .file_log = hosting.client.file_log};
  std::ranges::set_intersection(hosting.server.environment, hosting.client.environment,
                                std::inserter(host.environment, host.environment.end()));
  json::Writer plan;
  const auto write = [&](const char* role, const process::Command& command) {
    Environment own;
    std::ranges::set_difference(command.environment, host.environment,
                                std::inserter(own, own.end()));
    plan.key(role).object([&] {
      plan.field("words", command.words);
      plan.field("variables", own);
    });
  };
  plan.object([&] {
    write("server", hosting.server);
    write("client", hosting.client);
    plan.field("input", hosting.client.input.string());
    plan.field("port", hosting.port);
    plan.field("ready", hosting.ready);
    plan.field("startSeconds", hosting.start_seconds);
    plan.field("exitCodes", hosting.exit_codes);
    plan.field("folder", hosting.folder.string());
  });
  host.words = process::helper_words(kServiceHost, {plan.line()});
  return host;
}

void host_service(const Strings& arguments) {
  std::signal(SIGPIPE, SIG_DFL);
  for (const int descriptor : {kRequests, kReplies}) fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  const json::Document plan(arguments.at(0), "the service");
  Host host(plan.root());
  // A request is short, and the next comes only after its reply.
  std::array<char, 64> request{};
  for (ssize_t size = 0;
       (size = TEMP_FAILURE_RETRY(read(kRequests, request.data(), request.size()))) > 0;)
    std::ignore =
        write_all(kReplies, host.answer(split({request.data(), static_cast<std::size_t>(size)})));
  _exit(0);
}

}  // namespace benchpair
