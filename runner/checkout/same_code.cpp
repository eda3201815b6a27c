#include "runner/checkout/same_code.hpp"

#include <algorithm>
#include <set>

#include "runner/checkout/own_folders.hpp"
#include "runner/checkout/tree.hpp"

namespace benchpair {
namespace {

/// A dependency that both need was fetched by the build that came first.
bool is_of_the_last_build(const SideFacts& facts, const fs::path& file) {
  const auto& [one, two] = facts.builds;
  if (!one || !two) return false;
  const BuildTime& last = one->began > two->began ? *one : *two;
  const std::int64_t changed = process::time_of_change(file);
  return changed >= last.began && changed < last.ended;
}

class Inquiry {
 public:
  Inquiry(const SideFacts& facts, const Sighting& sighting)
      : facts_(facts), roots_(facts.checkouts.roots), sighting_(sighting) {}

  /// The side used the other revision's version of a file, or a copy of it.
  [[nodiscard]] std::string foreign_file(Side side) const {
    std::multimap<fs::path, const std::string*> by_name;
    for (const auto& file : facts_.files[other(side)])
      by_name.emplace(fs::path(file).filename(), &file);
    std::set<fs::path> own;
    for (const auto& [used, use] : sighting_.logs[side].used) own.insert(source_of(used));
    for (const fs::path& file : own) {
      if (is_within(file, roots_[side]) ||
          (side == Side::kBase && sighting_.names_head && is_within(file, roots_.head)))
        continue;
      const auto place = is_within(file, roots_[other(side)])
                             ? file.lexically_relative(roots_[other(side)])
                             : facts_.checkouts.place_in_original(file);
      if (place && differs(*place) && !are_alike(file, roots_[side] / *place)) {
        return fmt::format(
            "the {} used {}, which is outside its own folder and differs between the revisions. {}",
            name_of(side), file.string(), cause_of_way_to(file, side));
      }
      if (is_within(file, facts_.data)) continue;
      std::error_code absent;
      for (auto [same, end] = by_name.equal_range(file.filename()); same != end; ++same) {
        const std::string& theirs = *same->second;
        if (own.contains(roots_[side] / theirs) || fs::file_size(file, absent) == 0 ||
            !fs::exists(roots_[side] / theirs) || !are_alike(file, roots_[other(side)] / theirs) ||
            !differs(theirs))
          continue;
        return fmt::format(
            "the {} used {}, which is a copy of the {}'s {} and not its own. The project is likely "
            "installed "
            "there. Uninstall it, or install it into each side's folder with `install`",
            name_of(side), file.string(), name_of(other(side)), theirs);
      }
    }
    return "";
  }

  [[nodiscard]] std::string file_of_both_builds() const {
    fs::path found;
    for (const auto& [file, base_use] : sighting_.logs.base.used) {
      const auto head_use = sighting_.logs.head.used.find(file);
      if (head_use == sighting_.logs.head.used.end() || is_passing(file) ||
          facts_.is_in_a_side(file))
        continue;
      // A program tells the user more than a build tool's own records do.
      if ((found.empty() || base_use.executed_version) &&
          was_built(file, base_use, head_use->second))
        found = file;
    }
    if (found.empty()) return "";
    const std::string variable = variable_leading_to(found, "/");
    return fmt::format(
        "both sides ran {}, which a build wrote outside the side's folder. Both builds likely "
        "write to one place{}. "
        "Build into the side's own folder, by a relative path or {{dir}}",
        found.string(), variable.empty() ? "" : ", which " + variable + " names");
  }

 private:
  [[nodiscard]] bool differs(const fs::path& place) const {
    return !are_alike(roots_.base / place, roots_.head / place);
  }

  /// A build may install the project beside these, as into ~/.cargo/bin or ~/.m2.
  static bool is_download(const fs::path& file) {
    const auto is_below = [&](const std::string& folder) {
      return contains(file.native(), folder);
    };
    return is_in_common_cache(file) &&
           std::ranges::any_of(
               split("/registry/ /git/ /pkg/mod/ /_cacache/ /.global-cache /.package-cache"),
               is_below);
  }

  /// Bookkeeping is always new, and what a cache names by its content is rightly the same.
  static bool is_passing(const fs::path& file) {
    return is_bookkeeping(file) || contains(file.native(), "/go-build") || is_download(file);
  }

  [[nodiscard]] bool was_built(const fs::path& file, const process::FileUse& base,
                               const process::FileUse& head) const {
    if (is_of_the_last_build(facts_, file)) return true;
    if (!base.executed_version || !head.executed_version || sighting_.prepares) return false;
    // A command such as `cargo run` builds it anew for each side, or finds the other's up to date.
    if (base.executed_version != head.executed_version) return true;
    std::error_code gone;
    const auto written =
        std::chrono::file_clock::to_sys(fs::last_write_time(file, gone)).time_since_epoch();
    return !gone && std::chrono::nanoseconds(written).count() >= facts_.began &&
           !(uses_its_own_change(Side::kBase) && uses_its_own_change(Side::kHead));
  }

  [[nodiscard]] bool uses_its_own_change(Side side) const {
    return std::ranges::any_of(sighting_.logs[side].used, [&](const auto& used) {
      return is_within(used.first, roots_[side]) &&
             differs(source_of(used.first).lexically_relative(roots_[side]));
    });
  }

  /// The one with the longest path that holds the file, below `top`.
  [[nodiscard]] std::string variable_leading_to(const fs::path& file, const fs::path& top) const {
    std::string best;
    std::size_t longest = top.native().size() - 1;
    for (const auto& [name, value] : sighting_.variables) {
      if (name == "PWD" || name == "OLDPWD" || name == "HOME" || name == "TMPDIR") continue;
      for (const auto& entry : split(value, ":")) {
        if (entry.size() <= longest || !entry.starts_with('/') || !is_within(file, entry)) continue;
        longest = entry.size();
        best = name;
      }
    }
    return best;
  }

  [[nodiscard]] std::string cause_of_way_to(const fs::path& file, Side side) const {
    const auto is_editable = [](const auto& used) {
      const std::string name = used.first.filename();
      return contains(name, "editable") || name == "easy-install.pth";
    };
    if (source_of(file).extension() == ".py" &&
        std::ranges::any_of(sighting_.logs[side].used, is_editable))
      return "An editable install likely leads there. Set PYTHONPATH to the side's sources in "
             "`env`, as in \"{dir}/src\", or install into each side with `install`";
    if (const std::string variable = variable_leading_to(file, facts_.checkouts.originals.front());
        !variable.empty())
      return fmt::format("The variable {} likely leads there. Set it with {{dir}} in `env`",
                         variable);
    return "An absolute path or a link likely leads there, in the command or in a file that it "
           "reads. Reach code by a "
           "relative path or {dir}; list an input that both sides should share in `fixtures`, or "
           "reach it by {head}";
  }

  const SideFacts& facts_;
  const PerSide<fs::path>& roots_;
  const Sighting& sighting_;
};

}  // namespace

std::string find_same_code(const SideFacts& facts, const Sighting& sighting) {
  const Inquiry inquiry(facts, sighting);
  for (const Side side : kSides) {
    if (std::string found = inquiry.foreign_file(side); !found.empty()) return found;
  }
  return inquiry.file_of_both_builds();
}

bool uses_own_files(const SideFacts& facts, const process::UsedFiles& base) {
  const fs::path& root = facts.checkouts.roots.base;
  return std::ranges::any_of(base, [&](const auto& used) {
    return is_within(used.first, root) &&
           !std::ranges::binary_search(facts.fixtures,
                                       source_of(used.first).lexically_relative(root).string());
  });
}

std::vector<fs::path> programs_of_the_last_build(const SideFacts& facts) {
  std::vector<fs::path> programs;
  std::error_code absent;
  for (const auto& folder : split(inherited_environment().at("PATH"), ":")) {
    for (const auto& entry : fs::directory_iterator(folder, absent)) {
      if (is_of_the_last_build(facts, entry)) programs.push_back(entry);
    }
  }
  return programs;
}

std::optional<fs::path> ignored_program(const SideFacts& facts, const process::UsedFiles& base) {
  const Checkouts& checkouts = facts.checkouts;
  for (const auto& [file, use] : base) {
    const bool is_code =
        use.executed_version || file.extension() == ".so" || file.extension() == ".jar";
    if (!is_code || facts.is_in_a_side(file)) continue;
    auto place = checkouts.place_in_original(file);
    if (place && !fs::exists(checkouts.roots.head / *place) && !is_installed_package(file))
      return place;
  }
  return std::nullopt;
}

}  // namespace benchpair
