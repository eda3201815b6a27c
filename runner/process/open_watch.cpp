#include "runner/process/open_watch.hpp"

#include <sys/inotify.h>

#include <array>
#include <cstring>

namespace benchpair::process {

OpenWatch::OpenWatch(const std::vector<fs::path>& paths) {
  // A user may have only 128 of these, and closing one takes some milliseconds.
  if (!paths.empty()) events_ = Descriptor(inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
  for (const auto& path : paths) {
    const int watch = inotify_add_watch(events_.get(), path.c_str(), IN_OPEN);
    is_whole_ &= watch >= 0;
    paths_[watch] = path;
  }
}

std::set<fs::path> OpenWatch::take_opened() {
  std::set<fs::path> opened;
  std::array<char, 1U << 14U> bytes;
  for (ssize_t count = 0; (count = read(events_.get(), bytes.data(), bytes.size())) > 0;) {
    inotify_event event{};
    for (const char* next = bytes.data(); next < bytes.data() + count;
         next += sizeof event + event.len) {
      std::memcpy(&event, next, sizeof event);
      is_whole_ &= (event.mask & IN_Q_OVERFLOW) == 0;
      if ((event.mask & IN_OPEN) == 0) continue;
      const fs::path& watched = paths_[event.wd];
      opened.insert(event.len == 0 ? watched : watched / (next + sizeof event));
    }
  }
  return opened;
}

}  // namespace benchpair::process
