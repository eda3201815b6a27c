#include "runner/checkout/tripwire.hpp"

#include <algorithm>

#include "runner/checkout/tree.hpp"

namespace benchpair {
namespace {

/// With Python's compiled copies, which it reads in place of the source.
void add_with_compiled(const fs::path& file, std::vector<fs::path>& files) {
  files.push_back(file);
  if (file.extension() != ".py") return;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(file.parent_path() / "__pycache__", absent)) {
    if (source_of(entry.path()) == file) files.push_back(entry.path());
  }
}

std::vector<fs::path> versions_in(const std::vector<fs::path>& folders, const Strings& places,
                                  const SideFacts& facts, Side side) {
  const PerSide<fs::path>& roots = facts.checkouts.roots;
  std::vector<fs::path> files;
  for (const auto& folder : std::set(folders.begin(), folders.end())) {
    for (const auto& place : places) {
      const fs::path file = folder / place;
      std::error_code absent;
      const bool is_shared = folder != roots.head && !facts.checkouts.place_in_original(file);
      if (fs::is_regular_file(fs::symlink_status(file, absent)) && !is_shared &&
          !are_alike(file, roots[side] / place) &&
          !are_alike(roots.base / place, roots.head / place))
        add_with_compiled(file, files);
    }
  }
  return files;
}

/// A package manager links one file into many folders, so a watch on those would tell nothing.
Strings changed_and_built(const SideFacts& facts) {
  Strings places = facts.differing;
  std::ranges::copy_if(list_files(facts.checkouts.roots.head), std::back_inserter(places),
                       [&](const std::string& file) {
                         return !std::ranges::binary_search(facts.files.head, file) &&
                                !is_installed_package('/' + file) && source_of(file) == file;
                       });
  return places;
}

std::set<fs::path> package_folders(const fs::path& program, const Variables& variables) {
  const auto value_of = [&](const char* name) {
    return variables.contains(name) ? variables.at(name) : "";
  };
  std::set<fs::path> folders;
  for (const char* name : {"PATH", "PYTHONPATH", "NODE_PATH", "PERL5LIB", "RUBYLIB"}) {
    for (const auto& entry : split(value_of(name), ":")) folders.insert(entry);
  }
  std::vector prefixes{program.parent_path().parent_path(), fs::path(value_of("HOME")) / ".local"};
  for (const auto& entry : split(value_of("PATH"), ":"))
    prefixes.push_back(fs::path(entry).parent_path());
  std::error_code absent;
  for (const auto& prefix : prefixes) {
    for (const auto& entry : fs::directory_iterator(prefix / "lib", absent)) {
      if (entry.path().filename().native().starts_with("python"))
        folders.insert({entry.path() / "site-packages", entry.path() / "dist-packages"});
    }
  }
  std::erase_if(folders, [&](const fs::path& folder) { return !fs::is_directory(folder, absent); });
  return folders;
}

}  // namespace

std::vector<fs::path> foreign_sources(const SideFacts& facts, Side side) {
  return versions_in(facts.checkouts.originals, facts.differing, facts, side);
}

std::vector<fs::path> foreign_files_of_the_user(const SideFacts& facts) {
  return versions_in(facts.checkouts.originals, changed_and_built(facts), facts, Side::kBase);
}

std::vector<fs::path> foreign_files_of_the_head(const SideFacts& facts) {
  return versions_in({facts.checkouts.roots.head}, changed_and_built(facts), facts, Side::kBase);
}

std::vector<fs::path> installed_copies(const SideFacts& facts, const fs::path& program,
                                       const Variables& variables) {
  const PerSide<fs::path>& roots = facts.checkouts.roots;
  std::vector<fs::path> files;
  for (const auto& folder : package_folders(program, variables)) {
    for (const auto& place : facts.differing) {
      // "src/app/a.py" is installed as "app/a.py".
      std::size_t start = 0;
      do {
        const fs::path file = folder / place.substr(start);
        std::error_code absent;
        if (fs::is_regular_file(file, absent) && !is_within(file, roots.base) &&
            are_alike(file, roots.head / place))
          add_with_compiled(file, files);
        start = place.find('/', start) + 1;
      } while (start > 0);
    }
  }
  return files;
}

}  // namespace benchpair
