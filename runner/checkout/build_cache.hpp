#pragma once

#include <functional>

#include "common/files/descriptor.hpp"
#include "common/files/files.hpp"

namespace benchpair {

[[nodiscard]] fs::path cache_folder();

/// The versions of the compilers and interpreters on the path, and every variable that a build may
/// read, but for those that differ from one job or terminal to the next.
[[nodiscard]] const std::string& toolchain();

/// A folder for one build, ours alone while this lives. Builds are used where they were made, since
/// many hold their own path. All have paths of the same length.
class CachedBuild {
 public:
  /// `inputs` is everything that the build depends on.
  explicit CachedBuild(std::string_view inputs);
  CachedBuild(const CachedBuild&) = delete;
  CachedBuild& operator=(const CachedBuild&) = delete;
  /// Removes a build that was never finished.
  ~CachedBuild();

  [[nodiscard]] const fs::path& root() const { return root_; }
  /// The side's own home, which counts as a part of the build.
  [[nodiscard]] fs::path home() const;
  /// Whether the folder holds the build, exactly as it was made. Otherwise it is absent.
  [[nodiscard]] bool is_built() const { return built_; }
  void mark_built();
  /// Runs `work`. If the build was whole, and `work` says that it still is, the cache keeps it.
  void change(const std::function<bool()>& work) const;
  /// It is removed after all.
  void spoil() { built_ = false; }

 private:
  [[nodiscard]] bool restore() const;

  fs::path root_;
  Descriptor lock_;
  bool built_ = false;
};

}  // namespace benchpair
