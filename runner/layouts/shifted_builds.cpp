#include "runner/layouts/shifted_builds.hpp"

#include <algorithm>

#include "common/support/inert.hpp"
#include "common/support/log.hpp"
#include "runner/checkout/tree.hpp"
#include "runner/elf/elf_file.hpp"
#include "runner/layouts/link_tracer.hpp"

namespace benchpair {
namespace {

/// Where a layout waits for its turn.
fs::path place_of(const fs::path& binary, std::size_t layout) {
  return binary.parent_path() / fmt::format(".{}.layout-{}", binary.filename().string(), layout);
}

/// Binaries that are out of the way while this lives, so that a build has to link them again.
class SetAside {
 public:
  SetAside() = default;
  SetAside(const SetAside&) = delete;
  SetAside& operator=(const SetAside&) = delete;
  ~SetAside() {
    std::error_code fails_when_it_is_run;
    for (const auto& path : paths_) {
      fs::create_directories(path.parent_path(), fails_when_it_is_run);
      fs::remove(path, fails_when_it_is_run);
      fs::copy_file(kept(path), path, fails_when_it_is_run);
    }
  }

  /// A copy, as the build may begin by emptying its folder.
  void add(const fs::path& path) {
    fs::create_directories(kept(path).parent_path());
    fs::copy_file(path, kept(path));
    paths_.push_back(path);
    fs::remove(path);
  }

 private:
  [[nodiscard]] fs::path kept(const fs::path& path) const {
    return folder_.path() / path.relative_path();
  }

  TemporaryFolder folder_;
  std::vector<fs::path> paths_;
};

}  // namespace

std::vector<std::size_t> draw_shifts(std::uint64_t seed, std::size_t count) {
  constexpr std::array<std::size_t, 4> kSteps{0, 2, 1, 3};
  stats::Random random(seed, "shifts");
  const std::size_t start = random.below(kSteps.size());
  std::vector<std::size_t> shifts;
  // The whole lines average over what repeats with a longer period, and keep any two apart.
  for (std::size_t i = 0; i < count; ++i)
    shifts.push_back(64 * (1 + 16 * i + random.below(16)) + 16 * ((start + kSteps[i % 4]) % 4));
  return shifts;
}

ShiftedBuilds::~ShiftedBuilds() {
  try {
    select(0);
  } catch (const RunError& error) {
    log::warning(error.what());
  }
  for (const auto& [path, binary] : binaries_) {
    for (std::size_t layout = 1; layout <= binary.links; ++layout)
      remove_tree(place_of(path, layout));
  }
}

void ShiftedBuilds::select(std::size_t layout) {
  for (auto& [path, binary] : binaries_) {
    const std::size_t wanted = layout <= binary.links ? layout : 0;
    if (wanted == binary.selected) continue;
    std::error_code error;
    fs::rename(path, place_of(path, binary.selected), error);
    if (!error) fs::rename(place_of(path, wanted), path, error);
    binary.selected = wanted;
    if (error)
      throw RunError("cannot change the layout of {}: {}", quote(path.string()), error.message());
  }
}

ShiftedBuilds::Copies ShiftedBuilds::own_binaries(Side side, const process::UsedFiles& used,
                                                  const OwnBuilds& builds) const {
  const fs::path root = workspace_.root(side);
  const auto is_built = [&](const fs::path& file) {
    return (!builds.folder.empty() && is_within(file, builds.folder)) ||
           (!root.empty() && is_within(file, root) && !workspace_.is_source(side, file));
  };
  Copies copies;
  for (const auto& [file, use] : used) {
    if (const auto fingerprint = is_built(file) ? fingerprint_of(file) : std::nullopt)
      copies[*fingerprint].insert(file);
  }
  if (copies.empty()) return copies;
  for (const auto& name : root.empty() ? Strings() : list_files(root)) {
    const fs::path file = root / name;
    if (fs::is_symlink(file) || !is_built(file) || contains(name, ".layout-")) continue;
    if (const auto fingerprint = fingerprint_of(file); fingerprint && copies.contains(*fingerprint))
      copies[*fingerprint].insert(file);
  }
  // A dependency's binary came ready-made, unless the build has left a copy elsewhere.
  std::erase_if(copies, [](const auto& binary) {
    return std::ranges::all_of(binary.second, is_installed_package);
  });
  return copies;
}

std::string ShiftedBuilds::install(const Copies& wanted, const Fingerprint& binary,
                                   const fs::path& folder, std::size_t count) {
  const std::set<fs::path>& paths = wanted.at(binary);
  fs::path links = folder / binary.code / binary.whole;
  // The data may hold the time of the build. Without it, the code has to tell the binary alone.
  const std::vector<fs::path> all(fs::directory_iterator(folder / binary.code), {});
  const auto shares_code = [&](const auto& other) { return other.first.code == binary.code; };
  if (all.size() == 1 && std::ranges::count_if(wanted, shares_code) == 1) links = all.front();
  const std::string name = quote(paths.begin()->filename().string());
  if (fs::exists(links / "error"))
    return fmt::format("{} could not be linked again: {}", name,
                       one_line(read_file(links / "error")));
  std::vector<fs::path> made;
  for (std::size_t layout = 1; layout <= count; ++layout)
    made.push_back(links / std::to_string(layout));
  if (!fs::exists(made.back())) return fmt::format("the build did not link {} again", name);
  const Movement movement = movement_between(made);
  for (const auto& path : paths) {
    for (std::size_t layout = 1; layout <= count; ++layout) {
      fs::copy_file(made[layout - 1], place_of(path, layout), fs::copy_options::overwrite_existing);
      fs::permissions(place_of(path, layout), fs::status(path).permissions());
    }
    binaries_[path] = {.links = count, .movement = movement};
  }
  return "";
}

std::string ShiftedBuilds::relink(Side side, const Copies& wanted, const OwnBuilds& builds,
                                  std::span<const std::size_t> shifts) {
  log::info(fmt::format("linking the {} in {} code layouts", name_of(side), shifts.size()));
  const TemporaryFolder folder;
  for (const auto& [binary, paths] : wanted) fs::create_directory(folder.path() / binary.code);
  const Strings tracer = link_tracer_words(folder.path(), shifts);
  const auto was_linked = [&](const auto& binary) {
    return !fs::is_empty(folder.path() / binary.first.code);
  };
  workspace_.change_build(side, [&] {
    SetAside aside;
    for (const auto& [binary, paths] : wanted) {
      for (const auto& path : paths) aside.add(path);
    }
    const bool succeeded = workspace_.build_again(side, tracer);
    for (process::Command command : builds.commands[side]) {
      command.words.insert(command.words.begin(), tracer.begin(), tracer.end());
      command.file_log.clear();
      std::ignore = process::run(command);
    }
    return succeeded && std::ranges::all_of(wanted, was_linked);
  });
  // Some builds can run only once in a folder, or do not notice a missing file.
  if (std::ranges::none_of(wanted, was_linked)) workspace_.build_afresh(side, tracer);
  std::string problem;
  for (const auto& [binary, paths] : wanted) {
    if (std::string own = install(wanted, binary, folder.path(), shifts.size()); !own.empty())
      problem = std::move(own);
  }
  return problem;
}

bool ShiftedBuilds::has_other_code(const PerSide<process::UsedFiles>& used,
                                   const OwnBuilds& builds) const {
  PerSide<std::set<std::string>> codes;
  for (const Side side : kSides) {
    for (const auto& [binary, paths] : own_binaries(side, used[side], builds))
      codes[side].insert(binary.code);
  }
  return codes.base != codes.head;
}

Layouts ShiftedBuilds::link(const PerSide<process::UsedFiles>& used, const OwnBuilds& builds,
                            std::size_t count) {
  const std::vector<std::size_t> shifts = draw_shifts(seed_, count);
  const auto is_linked = [&](const Copies::value_type& binary) {
    const auto found = binaries_.find(*binary.second.begin());
    return found != binaries_.end() && found->second.links >= count;
  };
  std::optional<double> least_moved;
  for (const Side side : kSides) {
    const Copies own = own_binaries(side, used[side], builds);
    if (own.empty()) continue;
    Copies wanted = own;
    std::erase_if(wanted, is_linked);
    const std::string problem = wanted.empty() ? "" : relink(side, wanted, builds, shifts);
    Movement sum;
    for (const auto& binary : own) {
      const fs::path& path = *binary.second.begin();
      const auto elf = ElfFile::open(path);
      const Movement movement =
          is_linked(binary)
              ? binaries_.at(path).movement
              : Movement{elf ? static_cast<double>(elf->section(".text").bytes.size()) : 0};
      sum = {sum.followed + movement.followed, sum.moved + movement.moved};
    }
    if (sum.moved == 0)
      throw RunError("{}",
                     problem.empty() ? "the code did not move when it was linked again" : problem);
    least_moved = std::min(least_moved.value_or(1), sum.moved / sum.followed);
  }
  return least_moved ? Layouts{shifts, *least_moved} : Layouts{};
}

}  // namespace benchpair
