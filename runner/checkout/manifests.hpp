#pragma once

// What manifests, lock files and patches say of packages, for where no `install` gives each side
// those of its revision.

#include <set>

#include "common/artifact/artifact.hpp"
#include "common/files/files.hpp"
#include "common/json/document.hpp"

namespace benchpair {

/// Those at the top, in the project's folder, and beside a shared path.
[[nodiscard]] Strings lock_files(const Strings& files, const fs::path& prefix,
                                 const Strings& share);

/// Throws InputError.
[[nodiscard]] json::Document toml_as_json(std::string_view text, const std::string& source);

/// "Foo_Bar" and "foo-bar" are one package.
[[nodiscard]] std::string package_key(std::string_view name);

struct ChangedPackages {
  /// Where a file's form is only known by its lines, any word of those counts.
  std::set<std::string> keys;
  /// The file's form is known, and it names packages.
  bool is_sure = false;
};

/// Those about which the two versions of a file say different things. None if it is no manifest.
[[nodiscard]] ChangedPackages changed_packages(const PerSide<fs::path>& roots,
                                               const fs::path& file);

/// The folder whose packages a manifest speaks of.
[[nodiscard]] fs::path owner_of_manifest(const fs::path& file);

/// Its build fetches each version to a place of its own, so it seldom leads both sides to one.
[[nodiscard]] bool is_manifest_of_the_jvm(const fs::path& file);

}  // namespace benchpair
