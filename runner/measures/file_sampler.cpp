#include "runner/measures/file_sampler.hpp"

#include <sys/stat.h>
#include <algorithm>

#include <algorithm>
#include <set>

#include "common/files/gzip.hpp"
#include "common/support/inert.hpp"
#include "runner/checkout/tree.hpp"

namespace benchpair {
namespace {

/// Each file once, under its own name if that is among the `names`, and else under a link's. A
/// link to a folder of the side stands for the files there.
Strings distinct_files(const fs::path& folder, Strings names) {
  std::ranges::stable_partition(
      names, [&](const std::string& name) { return !fs::is_symlink(folder / name); });
  std::set<std::pair<dev_t, ino_t>> seen;
  Strings files;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const fs::path name = names[i];
    struct stat status {};
    if (stat((folder / name).c_str(), &status) != 0 ||
        !seen.emplace(status.st_dev, status.st_ino).second)
      continue;
    if (S_ISREG(status.st_mode)) files.push_back(name);
    if (!S_ISDIR(status.st_mode) || !is_within(fs::canonical(folder / name), fs::canonical(folder)))
      continue;
    for (const auto& inner : list_files(folder / name)) names.push_back(name / inner);
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

std::map<std::string, Strings> FileSampler::find(Side side) const {
  const fs::path& folder = launcher_.folders().sides[side];
  std::map<std::string, Strings> found;
  for (const auto& written : launcher_.spec().files) {
    const std::string pattern = fill(written, launcher_.spec().parameters);
    // Only the folder before the first wildcard is listed, and so not all of node_modules.
    const fs::path start = fs::path(pattern.substr(0, pattern.find_first_of("*?["))).parent_path();
    const bool is_inside = is_within(fs::weakly_canonical(folder / start), fs::canonical(folder));
    Strings files = is_inside ? list_files(folder / start) : Strings();
    for (auto& file : files) file = start / file;
    found[pattern] = distinct_files(folder, matching(files, {pattern}));
  }
  return found;
}

std::string FileSampler::probe(Side side) {
  for (const auto& [pattern, files] : find(side)) {
    if (files.empty()) throw SideFailure(side, "has no file that matches " + quote(pattern));
  }
  return "";
}

void FileSampler::add_row(Scenario& record, const std::string& name,
                          const PerSide<Strings>& files) {
  for (const Side side : kSides) {
    std::array<double, 2> sums{};
    for (const auto& file : files[side]) {
      const fs::path path = launcher_.folders().sides[side] / file;
      if (!sizes_.contains(path)) {
        const std::string bytes = read_file(path);
        sizes_[path] = {static_cast<double>(bytes.size()),
                        static_cast<double>(gzipped_size(bytes))};
      }
      sums = {sums[0] + sizes_[path][0], sums[1] + sizes_[path][1]};
    }
    table_.put(record, samples_[side], {valid_utf8(name), "size", "B"}, {{sums[0]}});
    table_.put(record, samples_[side], {valid_utf8(name) + " gzip", "gzip", "B"}, {{sums[1]}});
  }
}

void FileSampler::start(Scenario& record) {
  PerSide<std::map<std::string, Strings>> found{find(Side::kBase), find(Side::kHead)};
  PerSide<std::set<std::string>> names;
  try {
    for (const auto& [pattern, files] : found.head) {
      if (files.empty())
        throw SideFailure(
            Side::kHead,
            fmt::format("has no file that matches {}; does `build` make it?", quote(pattern)));
      const PerSide<Strings> both{record.added ? files : found.base[pattern], files};
      if (files.size() > 1 || both.base != files)
        add_row(record, pattern, {found.base[pattern], files});
      for (const Side side : kSides) names[side].insert(both[side].begin(), both[side].end());
    }
    for (const auto& name : names.head) {
      if (names.base.contains(name))
        add_row(record, name, {record.added ? Strings() : Strings{name}, {name}});
    }
  } catch (const InputError& error) {
    throw RunError("{}", error.what());
  }
  for (const Side side : kSides) {
    for (const auto& name : names[side]) {
      if (!names[other(side)].contains(name))
        record.benchmarks.named(valid_utf8(name)).presence =
            side == Side::kHead ? Presence::kAdded : Presence::kRemoved;
    }
  }
}

void FileSampler::sample(Scenario& record, Batch batch) {
  for (const Side side : order_of(record, *batch.front()))
    batch.front()->samples[side] = samples_[side];
}

}  // namespace benchpair
