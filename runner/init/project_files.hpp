#pragma once

#include "runner/checkout/tree.hpp"
#include "runner/process/git.hpp"

namespace benchpair {

/// The files in a project's folder that git does not ignore.
class Project {
 public:
  explicit Project(fs::path folder) : folder_(std::move(folder)) {
    const auto listed = process::git_in(folder_).query(
        {"ls-files", "-z", "--cached", "--others", "--exclude-standard"});
    files_ = listed ? split(*listed, {"\0", 1})
                    : list_files(folder_, {folder_ / "node_modules", folder_ / ".venv",
                                           folder_ / "target", folder_ / "build"});
  }

  [[nodiscard]] bool has(const fs::path& file) const { return fs::exists(folder_ / file); }
  /// Also in a folder above, as far as the top of the repository.
  [[nodiscard]] bool has_here_or_above(const char* file) const {
    fs::path folder = folder_;
    while (!fs::exists(folder / file) && !fs::exists(folder / ".git") && folder.has_relative_path())
      folder = folder.parent_path();
    return fs::exists(folder / file);
  }
  /// Empty for a file that is absent or huge.
  [[nodiscard]] std::string text(const std::string& file) const {
    std::error_code gone;
    return fs::file_size(folder_ / file, gone) <= kMebibyte ? read_file(folder_ / file) : "";
  }
  /// The files that match the pattern and hold the text.
  [[nodiscard]] Strings find(const std::string& pattern, std::string_view content) const {
    Strings found = matching(files_, {pattern});
    std::erase_if(found, [&](const std::string& file) { return !contains(text(file), content); });
    return found;
  }

 private:
  fs::path folder_;
  Strings files_;
};

}  // namespace benchpair
