#include "runner/checkout/build_cache.hpp"

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/file.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "common/files/sha256.hpp"
#include "common/support/environment.hpp"
#include "common/support/error.hpp"
#include "runner/checkout/tree.hpp"
#include "runner/process/run.hpp"

namespace benchpair {
namespace {

constexpr std::size_t kBuildsKept = 24;

fs::path beside(fs::path root, std::string_view extension) {
  return root.replace_extension(extension);
}

Descriptor try_lock(const fs::path& root) {
  Descriptor lock(
      open(beside(root, "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!lock)
    throw RunError("cannot use the build cache {}: {}; set BENCHPAIR_CACHE to another folder",
                   root.parent_path().string(), std::strerror(errno));
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0) lock.close();
  return lock;
}

fs::path home_from(const fs::path& root) {
  return "../../homes" / root.filename();
}

/// From the root.
Strings files_of_build(const fs::path& root) {
  Strings files = list_files(root);
  for (const auto& file : list_files(root / home_from(root)))
    files.push_back(home_from(root) / file);
  return files;
}

bool varies_harmlessly(const std::string& name) {
  static const Strings patterns = split(
      "_ PWD OLDPWD INIT_CWD SHLVL TMPDIR TMP TEMP HOSTNAME COLUMNS LINES TERM* COLORTERM NO_COLOR "
      "DISPLAY WAYLAND_* WINDOWID XAUTHORITY DBUS_* XDG_SESSION_* XDG_VTNR SSH_* GPG_TTY TMUX* STY "
      "KITTY_* WT_SESSION WSL_INTEROP VSCODE_* GNOME_TERMINAL_* DIRENV_* STARSHIP_* INVOCATION_ID "
      "JOURNAL_STREAM SYSTEMD_EXEC_PID MEMORY_PRESSURE_* PYTEST_CURRENT_TEST BENCHPAIR_* "
      "PR_NUMBER BASELINE BASE_SHA HEAD_SHA MERGE_SHA "
      "GITHUB_* GITEA_* FORGEJO_* RUNNER_* ACTIONS_* JOB_CONTAINER_NAME GITLAB_USER_* CI_COMMIT_* "
      "CI_JOB_* CI_PIPELINE_* CI_MERGE_REQUEST_* CI_OPEN_MERGE_REQUESTS CI_RUNNER_* "
      "CI_CONCURRENT_* "
      "CI_NODE_* CI_SERVER_REVISION CI_SERVER_VERSION* CI_TRACE* TRACEPARENT TRACESTATE");
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
  });
}

void discard(const fs::path& root) noexcept {
  remove_tree((root / home_from(root)).lexically_normal());
  remove_tree(beside(root, "files"));
  remove_tree(root);
}

void evict_oldest(const fs::path& folder) {
  std::vector<std::pair<fs::file_time_type, fs::path>> builds;
  for (const auto& entry : fs::directory_iterator(folder)) {
    std::error_code gone;
    if (entry.is_directory(gone))
      builds.emplace_back(fs::last_write_time(beside(entry.path(), "files"), gone), entry.path());
  }
  std::ranges::sort(builds, std::greater{});
  for (std::size_t i = kBuildsKept; i < builds.size(); ++i) {
    if (const Descriptor lock = try_lock(builds[i].second)) discard(builds[i].second);
  }
}

std::string entry_of(const fs::path& root, const std::string& file) {
  return stamp_of(root / file) + ' ' + file;
}

}  // namespace

fs::path cache_folder() {
  const fs::path home = environment_value("HOME", fs::temp_directory_path());
  const fs::path caches = environment_value("XDG_CACHE_HOME", home / ".cache");
  return fs::weakly_canonical(
      fs::absolute(environment_value("BENCHPAIR_CACHE", caches / "benchpair")));
}

const std::string& toolchain() {
  static const std::string description = [] {
    std::string text;
    for (const auto& [name, value] : inherited_environment()) {
      if (!varies_harmlessly(name)) text += fmt::format("{}={}{}", name, value, '\0');
    }
    for (const auto& tool : split("cc c++ gcc g++ clang cmake node python3 rustc go javac " +
                                  environment_value("CC") + ' ' + environment_value("CXX"))) {
      text += process::run({.words = {tool, tool == "go" ? "version" : "--version"}},
                           {{.timeout_seconds = 30}})
                  .output;
    }
    return text;
  }();
  return description;
}

CachedBuild::CachedBuild(std::string_view inputs) {
  constexpr int kSlots = 100;
  constexpr std::size_t kKeyDigits = 20;
  const fs::path folder = cache_folder() / "builds";
  std::error_code reported_by_lock;
  fs::create_directories(folder, reported_by_lock);
  for (int slot = 0; !lock_; ++slot) {
    if (slot == kSlots)
      throw RunError("{} runs are using the same build in {}", kSlots, folder.string());
    root_ = folder / fmt::format("{}-{:02}", sha256(inputs).substr(0, kKeyDigits), slot);
    lock_ = try_lock(root_);
  }
  built_ = restore();
  if (!built_) discard(root_);
}

CachedBuild::~CachedBuild() {
  if (!built_) discard(root_);
}

fs::path CachedBuild::home() const {
  return (root_ / home_from(root_)).lexically_normal();
}

/// A benchmark may have written to the folder: what it added goes, and a change spoils the build.
bool CachedBuild::restore() const {
  const fs::path manifest = beside(root_, "files");
  if (!fs::exists(manifest) || !fs::exists(root_)) return false;
  const Strings entries = split(read_file(manifest), {"\0", 1});
  std::set<std::string> missing(entries.begin(), entries.end());
  for (const auto& file : files_of_build(root_)) {
    if (missing.erase(entry_of(root_, file)) == 0) remove_tree(root_ / file);
  }
  fs::last_write_time(manifest, fs::file_time_type::clock::now());
  return missing.empty();
}

void CachedBuild::change(const std::function<bool()>& work) const {
  const fs::path manifest = beside(root_, "files");
  Strings files;
  bool is_whole = built_;
  for (const auto& entry : built_ ? split(read_file(manifest), {"\0", 1}) : Strings()) {
    files.push_back(entry.substr(entry.find(' ') + 1));
    is_whole &= entry == entry_of(root_, files.back());
  }
  if (!work() || !is_whole) return;
  std::string entries;
  for (const auto& file : files) (entries += entry_of(root_, file)) += '\0';
  write_file(manifest, entries);
}

void CachedBuild::mark_built() {
  std::string manifest;
  for (const auto& file : files_of_build(root_)) (manifest += entry_of(root_, file)) += '\0';
  write_file(beside(root_, "files"), manifest);
  built_ = true;
  evict_oldest(root_.parent_path());
}

}  // namespace benchpair
