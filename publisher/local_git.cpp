#include "publisher/local_git.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

namespace benchpair {
namespace {

std::vector<char*> as_exec_takes(Strings& strings) {
  std::vector<char*> pointers;
  for (auto& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

GitOutcome spawn_git(const Strings& words, const fs::path& folder, const Environment& more) {
  Environment environment = more;
  environment.insert(inherited_environment().begin(), inherited_environment().end());
  Strings variables;
  for (const auto& [name, value] : environment) variables.push_back(name + '=' + value);
  Strings arguments = words;
  arguments.insert(arguments.begin() + 1, {"-C", folder});

  const TemporaryFolder streams;
  const fs::path output = streams.path() / "output";
  const fs::path errors = streams.path() / "errors";
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT,
                                   0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, errors.c_str(), O_WRONLY | O_CREAT,
                                   0600);
  pid_t pid = 0;
  const int error = posix_spawnp(&pid, "git", &actions, nullptr, as_exec_takes(arguments).data(),
                                 as_exec_takes(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return {.ending = fmt::format("could not start: {}", std::strerror(error))};

  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
  if (!WIFEXITED(status)) return {.ending = "was killed"};
  GitOutcome outcome{WEXITSTATUS(status), read_file(output), read_file(errors)};
  outcome.ending =
      fmt::format("exited with code {}: {}", WEXITSTATUS(status), trim(outcome.errors));
  return outcome;
}

}  // namespace

Git local_git(fs::path folder) {
  return {spawn_git, std::move(folder)};
}

}  // namespace benchpair
