#include "runner/reach/observer.hpp"

#include <algorithm>

#include "runner/checkout/tree.hpp"
#include "runner/elf/elf_file.hpp"
#include "runner/reach/settings.hpp"

namespace benchpair::reach {
namespace {

/// The machine's own state, the records that an installer keeps of a Python package, and caches.
bool is_no_input(const fs::path& file, const Strings& caches) {
  return is_within(file, "/proc") || is_within(file, "/sys") ||
         file.parent_path().native().ends_with("-info") ||
         std::ranges::any_of(
             caches, [&](const std::string& part) { return contains(file.native(), part); });
}

std::set<fs::path> inputs_of(const process::FileLog& log, const Strings& caches) {
  std::set<fs::path> files;
  for (const auto& [file, use] : log.used) {
    if ((use.executed_version || log.inputs.contains(file)) && !is_no_input(file, caches))
      files.insert(source_of(file));
  }
  return files;
}

std::set<fs::path> names_in(const fs::path& folder) {
  std::set<fs::path> names;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder, absent))
    names.insert(entry.path().filename());
  return names;
}

}  // namespace

Observer::Observer(Launcher& launcher, const fs::path& scratch, bool lists_to_import,
                   Strings caches)
    : launcher_(launcher),
      lists_to_import_(lists_to_import),
      caches_(std::move(caches)),
      roots_{{scratch / "base", scratch / "head"}} {
  const Folders& folders = launcher.folders();
  roots_.push_back(folders.tops());
  for (const char* name : {"HOME", "TMPDIR"}) {
    if (folders.own.base.contains(name))
      roots_.push_back({folders.own.base.at(name), folders.own.head.at(name)});
  }
  for (auto& root : roots_)
    root = {fs::weakly_canonical(root.base), fs::weakly_canonical(root.head)};
  lenses_.push_back(lens_for_scripts(changes_));
  lenses_.push_back(lens_for_jars(changes_));
  lenses_.push_back(
      lens_for_native_code(changes_, [this](std::string_view text) { return neutral(text); }));
}

std::string Observer::neutral(std::string_view text) const {
  std::string rest(text);
  for (const auto& root : roots_) rest = replace_all(rest, root.base.native(), root.head.native());
  return rest;
}

std::optional<DifferingFile> Observer::on_both_sides(Side side, const fs::path& path) const {
  for (const auto& root : roots_) {
    if (!is_within(path, root[side])) continue;
    const fs::path name = path.lexically_relative(root[side]);
    return DifferingFile{name, {root.base / name, root.head / name}};
  }
  return std::nullopt;
}

bool Observer::differs(const DifferingFile& file) {
  constexpr std::uintmax_t kLongestText = 4 * kMebibyte;
  const auto& [base, head] = file.paths;
  if (!fs::is_regular_file(base) || !fs::is_regular_file(head)) return true;
  const auto [known, is_new] =
      differences_.try_emplace(head.native() + stamp_of(base) + stamp_of(head));
  if (!is_new) return known->second;
  if (const auto settings = settings_in(head)) return known->second = settings != settings_in(base);
  // A launcher or a generated file may hold its side's path.
  known->second = !are_alike(base, head) &&
                  (std::max(fs::file_size(base), fs::file_size(head)) > kLongestText ||
                   neutral(read_file(base)) != read_file(head));
  return known->second;
}

std::optional<Observer::Logs> Observer::trace(const std::vector<Side>& sides,
                                              const std::function<void(Side)>& run,
                                              Contacts& contacts) {
  const TemporaryFolder folder;
  const PerSide<fs::path> paths{folder.path() / "base", folder.path() / "head"};
  const auto dress = [&](process::Command& command) {
    for (const auto& lens : lenses_) lens->dress(command);
  };
  Logs logs;
  for (const Side side : sides) {
    for (const auto& lens : lenses_) lens->prepare(side, paths[side]);
    try {
      launcher_.observe({.file_logs = paths, .dress = dress}, [&] { run(side); });
    } catch (const SideFailure&) {
      return std::nullopt;
    }
    auto log = process::read_file_log(paths[side]);
    if (!log) return std::nullopt;
    logs[side] = std::move(*log);
    std::erase_if(logs[side].used, [&](const auto& use) {
      return is_within(use.first, fs::canonical(folder.path()));
    });
  }
  for (const auto& lens : lenses_) lens->read(paths, logs, contacts);
  return logs;
}

bool Observer::weigh_files(const Logs& logs, bool has_both_sides, Contacts& contacts) {
  bool was_all_watched = true;
  const PerSide<std::set<fs::path>> inputs{inputs_of(logs.base, caches_),
                                           inputs_of(logs.head, caches_)};
  for (const Side side : kSides) {
    for (const fs::path& path : inputs[side]) {
      const auto file = on_both_sides(side, path);
      if (!file && has_both_sides && !inputs[other(side)].contains(path))
        contacts.of_all.insert(changes_.add(path));
      if (!file || (is_within(path, roots_.front()[side]) && !ElfFile::open(path)) ||
          !differs(*file))
        continue;
      const auto [watcher, is_new] = watchers_.try_emplace(file->paths.head);
      if (is_new) {
        const auto lens =
            std::ranges::find_if(lenses_, [&](const auto& one) { return one->adopt(*file); });
        if (lens != lenses_.end()) watcher->second = lens->get();
        was_all_watched &= lens == lenses_.end();
      }
      const bool is_explained =
          watcher->second != nullptr && (!was_all_watched || watcher->second->explains(*file));
      if (!is_explained) contacts.of_all.insert(changes_.add(file->name));
    }
  }
  return was_all_watched;
}

void Observer::weigh_folders(const Logs& logs, Contacts& contacts) {
  for (const Side side : kSides) {
    for (const fs::path& path : logs[side].folders) {
      const auto folder =
          is_within(path, roots_[1][side]) ? on_both_sides(side, path) : std::nullopt;
      if (folder && names_in(folder->paths.base) != names_in(folder->paths.head))
        contacts.of_all.insert(changes_.add(folder->name + '/'));
    }
  }
}

std::optional<Contacts> Observer::observe(const std::vector<Side>& sides,
                                          const std::function<void(Side)>& run) {
  while (true) {
    Contacts contacts;
    const std::optional<Logs> logs = trace(sides, run, contacts);
    if (!logs) return std::nullopt;
    if (!weigh_files(*logs, sides.size() > 1, contacts)) continue;
    if (!lists_to_import_) weigh_folders(*logs, contacts);
    return contacts;
  }
}

}  // namespace benchpair::reach
