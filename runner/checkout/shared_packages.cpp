#include "runner/checkout/shared_packages.hpp"

#include <algorithm>

#include "runner/checkout/manifests.hpp"
#include "runner/checkout/own_folders.hpp"
#include "runner/checkout/tree.hpp"

namespace benchpair {
namespace {

/// "a-1.2.jar" and "a.cpython-311.so" are of "a".
std::string key_of_entry(const std::string& name) {
  std::size_t end = name.find('.');
  for (auto dash = name.find('-'); dash < end; dash = name.find('-', dash + 1)) {
    if (name.find_first_of("0123456789", dash) == dash + 1) end = dash;
  }
  return package_key(name.substr(0, end));
}

/// Tells from a file's path which packages it may belong to.
class PackageFinder {
 public:
  void add(const fs::path& file) {
    const Strings parts = split(source_of(file).native(), "/");
    static const Strings stores = split("node_modules site-packages dist-packages gems vendor");
    const auto store =
        std::find_first_of(parts.rbegin() + 1, parts.rend(), stores.begin(), stores.end());
    if (store == parts.rend()) {
      add_loose(file, parts);
      return;
    }
    const auto entry = store.base();
    // Tools read every package's record to look for plugins.
    if (entry->ends_with("-info")) return;
    keys_.insert({package_key(*entry), key_of_entry(*entry)});
    if (entry + 1 != parts.end()) keys_.insert(package_key(*entry + '/' + entry[1]));
    const fs::path folder = '/' + join(std::span(parts.begin(), entry), "/");
    if (!store->ends_with("-packages")) return;
    if (!distributions_.contains(folder)) read_distributions(folder);
    keys_.merge(distributions_[folder][key_of_entry(*entry)]);
  }

  [[nodiscard]] const std::set<std::string>& keys() const { return keys_; }

 private:
  /// In a folder that a variable or the program itself put on the search path.
  void add_loose(const fs::path& file, const Strings& parts) {
    static const Strings of_system = split("usr lib lib64 bin etc proc sys");
    if (file.extension() == ".jar") {
      keys_.insert(key_of_entry(parts.back()));
    } else if (std::ranges::count(of_system, parts.front()) == 0 &&
               !contains(file.native(), "/lib/python") && parts.size() > 1) {
      keys_.insert({key_of_entry(parts.back()), key_of_entry(parts.end()[-2])});
    }
  }

  /// Python installs "PyYAML" as "yaml".
  void read_distributions(const fs::path& folder) {
    auto& by_module = distributions_[folder];
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(folder, absent)) {
      const std::string name = entry.path().filename();
      if (!name.ends_with("-info")) continue;
      for (const auto& line :
           split(text_if_any(entry.path() / "RECORD") + text_if_any(entry.path() / "top_level.txt"),
                 "\r\n"))
        by_module[key_of_entry(line.substr(0, line.find_first_of("/,")))].insert(
            package_key(name.substr(0, name.find('-'))));
    }
  }

  std::set<std::string> keys_;
  std::map<fs::path, std::map<std::string, std::set<std::string>>> distributions_;
};

std::set<std::string> packages_of_both(const SideFacts& facts, const Sighting* sighting) {
  PackageFinder finder;
  if (sighting != nullptr) {
    for (const auto& [file, use] : sighting->logs.base.used) {
      // There, each version that a side's own tool asked for has a place of its own.
      const bool is_by_version =
          (facts.has_own_install || file.extension() == ".jar") && is_in_common_cache(file);
      if (sighting->logs.head.used.contains(file) && !facts.is_in_a_side(file) && !is_by_version)
        finder.add(file);
    }
  }
  // A build may have bundled any of those that are shared.
  if (!facts.has_build || facts.has_own_install) return finder.keys();
  for (const auto& folder : facts.checkouts.shared) {
    for (const auto& file : list_files(folder)) {
      if (is_installed_package(folder / file)) finder.add(folder / file);
    }
  }
  return finder.keys();
}

/// The project's, those of the files that it was seen to use, and all above them.
std::set<fs::path> folders_in_play(const SideFacts& facts, const Sighting* sighting) {
  std::set<fs::path> folders{""};
  const auto add_with_parents = [&](fs::path folder) {
    while (folders.insert(folder).second) folder = folder.parent_path();
  };
  add_with_parents(facts.checkouts.prefix);
  const fs::path& root = facts.checkouts.roots.head;
  for (const auto& [file, use] :
       sighting != nullptr ? sighting->logs.head.used : process::UsedFiles()) {
    if (is_within(file, root)) add_with_parents(file.lexically_relative(root).parent_path());
  }
  return folders;
}

}  // namespace

std::string find_shared_package(const SideFacts& facts, const Sighting* sighting) {
  if (facts.has_own_install && sighting == nullptr) return "";
  const std::set<fs::path> folders = folders_in_play(facts, sighting);
  std::optional<std::set<std::string>> loaded;
  for (const auto& file : facts.differing) {
    if (!folders.contains(owner_of_manifest(file))) continue;
    const std::set<std::string> changed = changed_packages(facts.checkouts.roots, file).keys;
    if (changed.empty()) continue;
    if (sighting == nullptr && !is_manifest_of_the_jvm(file)) return "the packages in " + file;
    if (!loaded) loaded = packages_of_both(facts, sighting);
    Strings both;
    std::ranges::set_intersection(changed, *loaded, std::back_inserter(both));
    if (!both.empty()) return fmt::format("{}, in {}", join(both, ", "), file);
  }
  return "";
}

}  // namespace benchpair
