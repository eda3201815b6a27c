#pragma once

#include <map>
#include <set>
#include <vector>

#include "common/files/files.hpp"

namespace benchpair::process {

/// Tells which of some files were opened or executed, though not by whom. Unlike a tracer it slows
/// nothing down, takes no privilege, and also sees daemons, containers and io_uring.
class OpenWatch {
 public:
  /// A folder stands for itself and for the files right in it.
  explicit OpenWatch(const std::vector<fs::path>& paths);

  /// Since the last call.
  [[nodiscard]] std::set<fs::path> take_opened();
  /// False once the system's limits have kept something from being seen.
  [[nodiscard]] bool is_whole() const { return is_whole_; }

 private:
  Descriptor events_;
  std::map<int, fs::path> paths_;
  bool is_whole_ = true;
};

}  // namespace benchpair::process
