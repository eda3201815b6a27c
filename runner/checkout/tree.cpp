#include "runner/checkout/tree.hpp"

#include <fmt/format.h>
#include <fnmatch.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <limits>

#include "common/files/sha256.hpp"
#include "runner/process/interrupt.hpp"

namespace benchpair {
namespace {

bool matches(std::span<const std::string> pattern, std::span<const std::string> path) {
  if (pattern.empty()) return true;
  if (path.empty()) return false;
  if (pattern.front() == "**")
    return matches(pattern.subspan(1), path) || matches(pattern, path.subspan(1));
  return fnmatch(pattern.front().c_str(), path.front().c_str(), 0) == 0 &&
         matches(pattern.subspan(1), path.subspan(1));
}

}  // namespace

Strings list_files(const fs::path& folder, const std::vector<fs::path>& left_out) {
  Strings files;
  if (!fs::is_directory(folder)) return files;
  for (fs::recursive_directory_iterator
           entry(folder, fs::directory_options::skip_permission_denied),
       end;
       entry != end; ++entry) {
    process::throw_if_interrupted();
    if (entry->path().filename() == ".git" ||
        std::ranges::find(left_out, entry->path()) != left_out.end()) {
      entry.disable_recursion_pending();
    } else if (entry->is_symlink() || entry->is_regular_file()) {
      files.push_back(entry->path().lexically_relative(folder));
    }
  }
  std::ranges::sort(files);
  return files;
}

Strings matching(const Strings& files, const Strings& patterns) {
  std::vector<Strings> split_patterns;
  for (const auto& pattern : patterns) split_patterns.push_back(split(pattern, "/"));
  Strings found;
  for (const auto& file : files) {
    const Strings path = split(file, "/");
    if (std::ranges::any_of(split_patterns,
                            [&](const Strings& pattern) { return matches(pattern, path); }))
      found.push_back(file);
  }
  return found;
}

void copy_files(const fs::path& from, const Strings& files, const fs::path& to) {
  fs::create_directories(to);
  for (const auto& file : files) {
    process::throw_if_interrupted();
    fs::path target = to;
    for (const auto& part : fs::path(file).parent_path()) {
      target /= part;
      if (fs::is_directory(fs::symlink_status(target))) continue;
      fs::remove(target);
      fs::create_directory(target);
    }
    fs::remove_all(to / file);
    fs::copy(from / file, to / file, fs::copy_options::copy_symlinks);
  }
}

bool are_alike(const fs::path& one, const fs::path& two) {
  std::error_code absent;
  if (fs::file_size(one, absent) != fs::file_size(two, absent)) return false;
  std::array files{std::ifstream(one, std::ios::binary), std::ifstream(two, std::ios::binary)};
  std::array<std::array<char, 1U << 14U>, 2> pieces;
  const auto next_of = [&](std::size_t i) {
    files.at(i).read(pieces.at(i).data(), std::ssize(pieces.at(i)));
    return std::string_view(pieces.at(i).data(), static_cast<std::size_t>(files.at(i).gcount()));
  };
  while (files[0]) {
    if (next_of(0) != next_of(1)) return false;
  }
  return true;
}

std::string hash_files(const fs::path& folder, const Strings& files) {
  std::string listing;
  for (const auto& file : files) {
    const fs::path path = folder / file;
    const auto status = fs::symlink_status(path);
    if (!fs::is_symlink(status) && !fs::is_regular_file(status)) continue;
    const bool executable = (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
    const std::string bytes = fs::is_symlink(status)
                                  ? fs::read_symlink(path).string()
                                  : read_file(path, std::numeric_limits<std::size_t>::max());
    listing += fmt::format("{} {} {}{}", sha256(bytes), executable, file, '\0');
  }
  return listing.empty() ? "" : sha256(listing);
}

std::string stamp_of(const fs::path& file) {
  struct stat status {};
  if (lstat(file.c_str(), &status) != 0) return "absent";
  return fmt::format("{}:{}.{}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

}  // namespace benchpair
