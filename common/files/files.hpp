#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "common/files/descriptor.hpp"

namespace benchpair {

namespace fs = std::filesystem;

inline constexpr std::size_t kMebibyte = std::size_t{1} << 20U;
inline constexpr std::size_t kLargestFile = 256 * kMebibyte;

/// The bytes of a file or pipe. Throws InputError when it is unreadable or longer than `limit`.
[[nodiscard]] std::string read_file(const fs::path& path, std::size_t limit = kLargestFile);

/// Empty if it cannot be read, as with a file in /proc whose process has ended.
[[nodiscard]] std::string text_if_any(const fs::path& path);

/// A device or a pipe, which can be written to only once.
[[nodiscard]] bool is_stream(const fs::path& path);
/// Writes a temporary file and renames it, so that a reader never sees half of it. Makes missing
/// folders. A device or pipe, such as /dev/stdout, is written in place.
void write_file(const fs::path& path, std::string_view bytes);
void append_file(const fs::path& path, std::string_view bytes);
/// Writes to `path`, or to standard output when it is empty or "-".
void write_result(const fs::path& path, std::string_view bytes);
/// False, with errno set, when the descriptor did not take everything.
[[nodiscard]] bool write_all(int descriptor, std::string_view bytes);

/// Throws InputError now if `write_file` would fail later.
void require_writable(const fs::path& path);

/// Whether `path` is `folder` or lies below it, by their spelling alone.
[[nodiscard]] bool is_within(const fs::path& path, const fs::path& folder);

/// Removes a folder even where a build left it read-only. Never throws.
void remove_tree(const fs::path& path) noexcept;

/// A new private folder that is removed with its owner.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() { remove_tree(path_); }

  [[nodiscard]] const fs::path& path() const { return path_; }

  /// Removes those of this user's processes that were killed.
  static void remove_abandoned();

 private:
  fs::path path_;
  Descriptor lock_;
};

}  // namespace benchpair
