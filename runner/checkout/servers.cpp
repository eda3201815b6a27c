#include "runner/checkout/servers.hpp"

#include <algorithm>
#include <thread>

#include "runner/checkout/tripwire.hpp"
#include "runner/process/listeners.hpp"
#include "runner/process/open_watch.hpp"
#include "runner/process/run.hpp"

namespace benchpair {
namespace {

fs::path about(pid_t pid, std::string_view what) {
  return fmt::format("/proc/{}/{}", pid, what);
}

fs::path link_of(pid_t pid, std::string_view what) {
  std::error_code gone;
  return fs::read_symlink(about(pid, what), gone);
}

std::string command_of(pid_t pid) {
  return join(split(text_if_any(about(pid, "cmdline")), {"\0", 1}), " ");
}

bool is_of_the_project(const SideFacts& facts, const fs::path& path) {
  return facts.is_in_a_side(path) || facts.checkouts.place_in_original(path);
}

bool may_run_the_project(const SideFacts& facts, pid_t pid) {
  const fs::path program = link_of(pid, "exe");
  // `go run` builds into a cache or a temporary folder.
  return process::is_interpreter(program) || is_of_the_project(facts, program) ||
         contains(program.native(), "/go-build") || process::time_of_change(program) >= facts.began;
}

/// A server that was put in the background may still be loading its code.
void let_settle(const std::set<pid_t>& earlier) {
  constexpr int kMostLooks = 100;
  constexpr int kQuietLooks = 5;
  const auto is_busy = [&](pid_t pid) {
    const std::string stat = earlier.contains(pid) ? "" : text_if_any(about(pid, "stat"));
    return contains(stat, ") R ") || contains(stat, ") D ");
  };
  for (int look = 0, quiet = 0; look < kMostLooks && quiet < kQuietLooks; ++look) {
    const std::set<pid_t> now = process::lingering();
    if (std::ranges::includes(earlier, now)) return;
    quiet = std::ranges::any_of(now, is_busy) ? 0 : quiet + 1;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

}  // namespace

void watch_for_server(SideFacts& facts, const std::function<void()>& set_up) {
  const std::set<pid_t> earlier = process::lingering();
  const process::Listeners listened = process::find_listeners();
  std::vector<fs::path> files = foreign_files_of_the_head(facts);
  std::ranges::move(foreign_files_of_the_user(facts), std::back_inserter(files));
  process::OpenWatch watch(files);
  set_up();
  let_settle(earlier);

  facts.server_has_the_change = !watch.take_opened().empty() || !watch.is_whole();
  for (const auto& [address, pid] : process::find_listeners()) {
    if (pid == 0 && !listened.contains(address) && parse_unsigned(address))
      facts.server = "the one at port " + address;
  }
  for (const pid_t pid : process::lingering()) {
    if (!earlier.contains(pid) && may_run_the_project(facts, pid)) facts.server = command_of(pid);
  }
}

std::string find_outside_server(const SideFacts& facts, const Sighting& sighting) {
  Strings addresses;
  std::ranges::set_intersection(sighting.logs.base.addresses, sighting.logs.head.addresses,
                                std::back_inserter(addresses));
  // `prepare` may start each side's own at one address.
  if (addresses.empty() || facts.differing.empty() || sighting.prepares) return "";
  process::Listeners listeners = process::find_listeners();
  const std::set<pid_t> ours = facts.server.empty() ? std::set<pid_t>() : process::lingering();
  for (const auto& address : addresses) {
    const pid_t pid = listeners[address];
    if (pid != 0 && !ours.contains(pid) && may_run_the_project(facts, pid) &&
        (is_of_the_project(facts, link_of(pid, "cwd")) ||
         is_of_the_project(facts, link_of(pid, "exe"))))
      return command_of(pid);
  }
  return "";
}

}  // namespace benchpair
