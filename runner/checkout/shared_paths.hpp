#pragma once

#include <map>

#include "common/files/files.hpp"
#include "common/support/text.hpp"

namespace benchpair {

/// The suite's `share` paths in the user's folder, and the guards that keep them neutral.
class SharedPaths {
 public:
  SharedPaths(fs::path folder, Strings paths)
      : folder_(std::move(folder)), paths_(std::move(paths)) {}

  /// The first that the user's folder lacks.
  [[nodiscard]] std::optional<std::string> missing() const;

  /// Links them into a side. With `keep_own`, a path that the side has stays its own.
  void link_into(const fs::path& side, bool keep_own = false) const;

  /// Throws RunError when a link or an editable install leads into one of the folders.
  void refuse_ways_into(const std::vector<fs::path>& sources) const;

  /// Each file's size and time of change, by its path.
  [[nodiscard]] std::map<std::string, std::string> stamps() const;

 private:
  [[nodiscard]] Strings files() const;

  fs::path folder_;
  Strings paths_;
};

}  // namespace benchpair
