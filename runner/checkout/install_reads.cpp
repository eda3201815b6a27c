#include "runner/checkout/install_reads.hpp"

#include <algorithm>

#include "common/files/sha256.hpp"
#include "common/support/error.hpp"
#include "common/support/log.hpp"
#include "runner/checkout/build_cache.hpp"
#include "runner/checkout/tree.hpp"
#include "runner/process/open_watch.hpp"

namespace benchpair {
namespace {

Strings files_of_both(const InstallTrial& trial) {
  Strings both;
  std::ranges::set_union(trial.files.base, trial.files.head, std::back_inserter(both));
  return both;
}

/// A folder that was listed is among the `reads`, with a slash at its end.
std::string first_difference(const InstallTrial& trial, const Strings& reads) {
  const auto was_read = [&](const std::string& file) {
    const bool is_in_both = std::ranges::binary_search(trial.files.base, file) &&
                            std::ranges::binary_search(trial.files.head, file);
    const std::string folder = fs::path(file).parent_path();
    return std::ranges::binary_search(reads, file) ||
           (!is_in_both && std::ranges::binary_search(reads, folder + '/'));
  };
  const auto found = std::ranges::find_if(trial.differing, was_read);
  return found == trial.differing.end() ? "" : *found;
}

/// A new file may be one that it would read.
std::string seal_of(const InstallTrial& trial, const Strings& reads) {
  return sha256(join(files_of_both(trial), "\n") + hash_files(trial.roots.head, reads));
}

struct Observed {
  /// None if there were too many to see.
  std::optional<Strings> reads;
  bool has_succeeded = true;
};

Observed observe_install(const InstallTrial& trial) {
  Strings only_base;
  std::ranges::set_difference(trial.files.base, trial.files.head, std::back_inserter(only_base));
  copy_files(trial.roots.base, only_base, trial.place);
  copy_files(trial.roots.head, trial.files.head, trial.place);
  trial.prepare();
  const Strings files = files_of_both(trial);
  std::set<fs::path> folders;
  for (const auto& file : files) folders.insert((trial.place / file).parent_path());
  process::OpenWatch watch({folders.begin(), folders.end()});
  Observed observed;
  try {
    trial.install();
  } catch (const RunError& error) {
    log::info(fmt::format("in that try, {}", error.what()));
    observed.has_succeeded = false;
  }
  Strings& reads = observed.reads.emplace();
  for (const auto& path : watch.take_opened()) {
    const std::string name = path == trial.place ? "" : path.lexically_relative(trial.place);
    if (folders.contains(path)) reads.push_back(name + '/');
    if (std::ranges::binary_search(files, name)) reads.push_back(name);
  }
  std::ranges::sort(reads);
  if (!watch.is_whole()) observed.reads.reset();
  remove_tree(trial.place);
  return observed;
}

}  // namespace

std::string difference_read_by(const InstallTrial& trial) {
  if (trial.differing.empty()) return "";
  constexpr std::string_view kEnd("\0", 1);
  const fs::path memory = cache_folder() / "installs" / sha256(trial.key);
  if (Strings reads = split(text_if_any(memory), kEnd); !reads.empty()) {
    const std::string seal = reads.back();
    reads.pop_back();
    std::string found = first_difference(trial, reads);
    if (!found.empty() || seal == seal_of(trial, reads)) return found;
  }
  const auto [reads, has_succeeded] = observe_install(trial);
  if (!reads) return "more files than can be watched";
  if (has_succeeded) write_file(memory, join(*reads, kEnd).append(kEnd) + seal_of(trial, *reads));
  return first_difference(trial, *reads);
}

}  // namespace benchpair
