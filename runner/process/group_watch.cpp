#include "runner/process/group_watch.hpp"

#include <fcntl.h>

#include <algorithm>
#include <ctime>

#include "runner/process/child.hpp"

namespace benchpair::process {
namespace {

Descriptor stat_of(const std::string& folder) {
  return Descriptor(open((folder + "/stat").c_str(), O_RDONLY | O_CLOEXEC));
}

bool can_run(const Descriptor& stat) {
  // "1234 (name) R ...". The name is short, and may hold a bracket; the numbers after it do not.
  std::array<char, 64> bytes{};
  const auto count = pread(stat.get(), bytes.data(), bytes.size(), 0);
  const std::string_view line(bytes.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
  const auto bracket = line.rfind(')');
  return bracket != std::string_view::npos && line.substr(bracket).starts_with(") R");
}

pid_t thread_of(const std::string& folder) {
  return std::stoi(folder.substr(folder.rfind('/') + 1));
}

std::optional<double> cpu_ms_of(pid_t pid) {
  clockid_t clock{};
  timespec time{};
  if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &time) != 0)
    return std::nullopt;
  return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

}  // namespace

std::size_t count_runnable_threads(pid_t tracer) {
  std::size_t working = 0;
  std::size_t tracing = 0;
  std::vector<pid_t> found = children_of(getpid());
  for (std::size_t next = 0; next < found.size(); ++next) {
    std::size_t& count = found[next] == tracer ? tracing : working;
    const auto try_thread = [&](const std::string& folder) {
      count += can_run(stat_of(folder)) ? 1U : 0U;
    };
    for (const pid_t child : children_of(found[next], try_thread)) found.push_back(child);
  }
  return std::max(working, tracing);
}

GroupWatch::GroupWatch(pid_t group, std::vector<pid_t> ours)
    : group_(group), ours_(std::move(ours)), members_{{group, 0}} {
  read_clocks();
}

bool GroupWatch::read_clocks() {
  const std::size_t known = members_.size();
  for (auto member = members_.begin(); member != members_.end();) {
    const auto now = cpu_ms_of(member->first);
    if (!now) {
      member = members_.erase(member);
      continue;
    }
    cpu_ms_ += *now - std::exchange(member->second, *now);
    const pid_t group = getpgid(member->first);
    escaped_ |= group > 0 && group != group_;
    ++member;
  }
  return members_.size() == known;
}

void GroupWatch::survey(const std::function<void(const std::string&)>& visit) {
  // Orphans become the supervisor's children.
  std::vector<pid_t> found = children_of(getpid());
  std::erase_if(found, [&](pid_t pid) {
    const pid_t group = getpgid(pid);
    return group != group_ && std::ranges::count(ours_, group) > 0;
  });
  for (std::size_t next = 0; next < found.size(); ++next) {
    members_.try_emplace(found[next], 0);
    for (const pid_t child : children_of(found[next], visit)) found.push_back(child);
  }
}

GroupWatch::Stretch GroupWatch::look(double length_ms) {
  // A survey takes tens of microseconds, so it waits for a sign that something has changed.
  constexpr double kUsualShare = 0.75;
  const double before = cpu_ms_;
  bool is_whole = read_clocks();
  bool runnable = can_run(busy_thread_);
  if (!runnable || cpu_ms_ - before < kUsualShare * length_ms) {
    runnable = false;
    survey([&](const std::string& folder) {
      if (runnable) return;
      busy_thread_ = stat_of(folder);
      runnable = can_run(busy_thread_);
    });
    is_whole &= read_clocks();
  }
  const double used = cpu_ms_ - before;
  return {runnable && is_whole ? used : std::max(used, length_ms), !runnable};
}

GroupWatch::Stretch GroupWatch::look_on_all_cpus(double length_ms) {
  busy_threads_.clear();
  survey([&](const std::string& folder) {
    if (can_run(stat_of(folder))) busy_threads_.push_back(thread_of(folder));
  });
  read_clocks();
  return {length_ms, busy_threads_.empty()};
}

}  // namespace benchpair::process
