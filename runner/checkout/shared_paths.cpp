#include "runner/checkout/shared_paths.hpp"

#include <algorithm>

#include "common/support/error.hpp"
#include "runner/checkout/tree.hpp"

namespace benchpair {
namespace {

/// Where a link, or a file of a Python editable install, sends a program that loads it.
std::vector<fs::path> destinations_of(const fs::path& file) {
  if (fs::is_symlink(file)) return {file};
  const std::string name = file.filename();
  const bool lists_paths = name.ends_with(".pth") || name.ends_with(".egg-link");
  const bool is_finder =
      contains(name, "editable") && name.ends_with(".py") && name.starts_with('_');
  if ((!lists_paths && !is_finder) || fs::file_size(file) > kMebibyte) return {};
  std::vector<fs::path> destinations;
  for (const auto& piece : split(read_file(file), "\r\n'\"")) {
    if (piece.starts_with('/') || (lists_paths && piece.starts_with("..")))
      destinations.push_back(file.parent_path() / piece);
  }
  return destinations;
}

}  // namespace

std::optional<std::string> SharedPaths::missing() const {
  const auto found = std::ranges::find_if(
      paths_, [&](const std::string& path) { return !fs::exists(folder_ / path); });
  return found == paths_.end() ? std::nullopt : std::optional(*found);
}

void SharedPaths::link_into(const fs::path& side, bool keep_own) const {
  for (const auto& path : paths_) {
    if (!fs::exists(folder_ / path) || (keep_own && fs::exists(side / path))) continue;
    // Through an earlier link, this would remove the user's own files.
    if (!is_within(fs::weakly_canonical((side / path).parent_path()), fs::canonical(side)))
      continue;
    remove_tree(side / path);
    fs::create_directories((side / path).parent_path());
    fs::create_symlink(folder_ / path, side / path);
  }
}

Strings SharedPaths::files() const {
  Strings files;
  for (const auto& path : paths_) {
    if (fs::is_regular_file(folder_ / path)) files.push_back(path);
    for (const auto& file : list_files(folder_ / path)) files.push_back(fs::path(path) / file);
  }
  return files;
}

void SharedPaths::refuse_ways_into(const std::vector<fs::path>& sources) const {
  std::vector<fs::path> neutral;
  for (const auto& path : paths_) neutral.push_back(fs::weakly_canonical(folder_ / path));
  for (const auto& file : files()) {
    for (const auto& destination : destinations_of(folder_ / file)) {
      std::error_code loop;
      const fs::path target = fs::weakly_canonical(destination, loop);
      const auto holds_target = [&](const fs::path& folder) { return is_within(target, folder); };
      if (loop || std::ranges::any_of(neutral, holds_target) ||
          std::ranges::none_of(sources, holds_target))
        continue;
      throw RunError(
          "the shared {} leads into a revision's source ({}), so both sides would run that one "
          "copy. "
          "Remove the link or editable install, or replace `share` with `install`; check-sides = "
          "false turns this check off",
          file, target.string());
    }
  }
}

std::map<std::string, std::string> SharedPaths::stamps() const {
  std::map<std::string, std::string> stamps;
  for (const auto& file : files()) {
    // Python writes these whenever a build merely imports from the shared path.
    if (!contains(file, "__pycache__/")) stamps.emplace(file, stamp_of(folder_ / file));
  }
  return stamps;
}

}  // namespace benchpair
