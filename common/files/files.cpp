#include "common/files/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "common/files/descriptor.hpp"
#include "common/support/error.hpp"

namespace benchpair {
namespace {

constexpr mode_t kFileMode = 0666;
/// A temporary folder gets it once it is locked. No folder that merely has such a name does.
constexpr mode_t kModeOfLocked = S_ISVTX | S_IRWXU;

Descriptor locked_folder(const fs::path& path, int options) {
  Descriptor folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  if (flock(folder.get(), LOCK_EX | options) != 0) folder.close();
  return folder;
}

[[noreturn]] void fail_to_write(const fs::path& path, int cause = errno) {
  throw RunError("cannot write {}: {}", path.string(), std::strerror(cause));
}

void make_parent(const fs::path& path) {
  std::error_code error;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  if (error) fail_to_write(path, error.value());
}

/// The temporary twin of a file that is about to be replaced.
class Draft {
 public:
  explicit Draft(const fs::path& path) {
    make_parent(path);
    std::error_code error;
    if (fs::is_directory(path, error)) fail_to_write(path, EISDIR);
    target_ = fs::weakly_canonical(path, error);
    if (error) fail_to_write(path, error.value());
    draft_ = target_.parent_path() / fmt::format(".benchpair-{}.tmp", getpid());
    file_ = Descriptor(
        open(draft_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, kFileMode));
    if (!file_) fail_to_write(path);
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() { unlink(draft_.c_str()); }

  void commit(std::string_view bytes) {
    if (!write_all(file_.get(), bytes) || rename(draft_.c_str(), target_.c_str()) != 0) {
      fail_to_write(target_);
    }
  }

 private:
  fs::path target_;
  fs::path draft_;
  Descriptor file_;
};

}  // namespace

std::string read_file(const fs::path& path, std::size_t limit) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  const auto unreadable = [&] {
    return InputError("cannot read {}: {}", path.string(), std::strerror(errno));
  };
  const auto require_within_limit = [&](std::size_t size) {
    if (size > limit) {
      throw InputError("{}: too large; the limit is {} MiB", path.string(), limit / kMebibyte);
    }
  };
  struct stat status {};
  if (!file || fstat(file.get(), &status) != 0) throw unreadable();
  require_within_limit(static_cast<std::size_t>(status.st_size));

  std::string bytes;
  bytes.reserve(static_cast<std::size_t>(status.st_size));
  std::array<char, 1U << 16U> buffer;
  while (const auto count = TEMP_FAILURE_RETRY(read(file.get(), buffer.data(), buffer.size()))) {
    if (count < 0) throw unreadable();
    bytes.append(buffer.data(), static_cast<std::size_t>(count));
    require_within_limit(bytes.size());
  }
  return bytes;
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const auto count = TEMP_FAILURE_RETRY(write(descriptor, bytes.data(), bytes.size()));
    if (count < 0) return false;
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

std::string text_if_any(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string text;
  std::array<char, 4096> bytes;
  for (ssize_t count = 0; (count = read(file.get(), bytes.data(), bytes.size())) > 0;)
    text.append(bytes.data(), static_cast<std::size_t>(count));
  return text;
}

bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored) || path == "/dev/stdout" || path == "/dev/stderr";
}

void write_file(const fs::path& path, std::string_view bytes) {
  if (is_stream(path)) {
    append_file(path, bytes);
  } else {
    Draft(path).commit(bytes);
  }
}

void append_file(const fs::path& path, std::string_view bytes) {
  make_parent(path);
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, kFileMode));
  if (!file || !write_all(file.get(), bytes)) fail_to_write(path);
}

void write_result(const fs::path& path, std::string_view bytes) {
  if (!path.empty() && path != "-") {
    write_file(path, bytes);
  } else if (!write_all(STDOUT_FILENO, bytes) && errno != EPIPE) {
    fail_to_write("standard output");
  }
}

void require_writable(const fs::path& path) {
  try {
    if (!is_stream(path)) const Draft trial(path);
  } catch (const RunError& error) {
    throw InputError("{}; choose another --output", error.what());
  }
}

bool is_within(const fs::path& path, const fs::path& folder) {
  const auto relative = path.lexically_normal().lexically_relative(folder.lexically_normal());
  return !relative.empty() && *relative.begin() != "..";
}

void remove_tree(const fs::path& path) noexcept {
  std::error_code error;
  fs::remove_all(path, error);
  if (!error) return;
  fs::permissions(path, fs::perms::owner_all, fs::perm_options::add, error);
  for (fs::recursive_directory_iterator entry(path, error), end; entry != end;
       entry.increment(error)) {
    if (entry->symlink_status(error).type() == fs::file_type::directory) {
      fs::permissions(entry->path(), fs::perms::owner_all, fs::perm_options::add, error);
    }
  }
  fs::remove_all(path, error);
}

TemporaryFolder::TemporaryFolder() {
  std::string pattern = fs::canonical(fs::temp_directory_path()) / "benchpair-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) fail_to_write(pattern);
  path_ = pattern;
  lock_ = locked_folder(path_, 0);
  if (lock_) fchmod(lock_.get(), kModeOfLocked);
}

void TemporaryFolder::remove_abandoned() {
  std::error_code unreadable;
  for (fs::directory_iterator entry(fs::temp_directory_path(unreadable), unreadable), end;
       entry != end; entry.increment(unreadable)) {
    const fs::path& path = entry->path();
    struct stat status {};
    if (!path.filename().native().starts_with("benchpair-") || lstat(path.c_str(), &status) != 0 ||
        status.st_uid != geteuid() || status.st_mode != (S_IFDIR | kModeOfLocked))
      continue;
    if (const Descriptor lock = locked_folder(path, LOCK_NB)) remove_tree(path);
  }
}

}  // namespace benchpair
