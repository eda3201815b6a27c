#include "runner/process/confinement.hpp"

#include <sched.h>

#include <algorithm>
#include <ctime>

#include "common/support/text.hpp"

namespace benchpair::process {
namespace {

double own_cpu_ms() {
  timespec time{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return 1e3 * static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_nsec);
}

/// Version 2 has the quota and its period in one file, and version 1 in two.
std::optional<double> quota_in(const fs::path& group) {
  const Strings words =
      split(text_if_any(group / "cpu.max") + text_if_any(group / "cpu.cfs_quota_us") +
            text_if_any(group / "cpu.cfs_period_us"));
  if (words.size() != 2) return std::nullopt;
  const double quota = parse_number(words[0]).value_or(0);
  return quota > 0 ? std::optional(quota / parse_number(words[1]).value_or(1)) : std::nullopt;
}

}  // namespace

bool can_pin() {
  static const bool can = [] {
    cpu_set_t set;
    return sched_getaffinity(0, sizeof set, &set) == 0 &&
           sched_setaffinity(0, sizeof set, &set) == 0;
  }();
  return can;
}

double cpu_clock_tick_ms() {
  static const double tick = [] {
    constexpr double kPreciseMs = 0.1;
    constexpr int kMostReads = 1'000'000;
    double least = 1000;
    for (int step = 0; step < 3; ++step) {
      const double before = own_cpu_ms();
      double now = before;
      for (int reads = 0; now == before && reads < kMostReads; ++reads) now = own_cpu_ms();
      if (now > before) least = std::min(least, now - before);
    }
    return least < kPreciseMs ? 0 : least;
  }();
  return tick;
}

std::optional<double> cpu_quota(const fs::path& root) {
  std::optional<double> least;
  // A line is "NUMBER:CONTROLLERS:PATH". A container may see its own group as the top.
  for (const auto& line : split(text_if_any(root / "proc/self/cgroup"), "\n")) {
    const Strings parts = split(line.substr(0, line.find('/')), ":");
    const std::string controllers = parts.size() > 1 ? parts[1] : "";
    if (!controllers.empty() && std::ranges::count(split(controllers, ","), "cpu") == 0) continue;
    for (fs::path group = line.substr(std::min(line.find('/'), line.size()));;
         group = group.parent_path()) {
      if (const auto quota = quota_in(root / "sys/fs/cgroup" / controllers / group.relative_path()))
        least = std::min(*quota, least.value_or(*quota));
      if (!group.has_relative_path()) break;
    }
  }
  return least;
}

}  // namespace benchpair::process
