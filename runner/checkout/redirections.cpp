#include "runner/checkout/redirections.hpp"

#include <algorithm>
#include <set>

#include "runner/checkout/tree.hpp"

namespace benchpair {
namespace {

// These lists only save the user a refusal. What they miss is caught when the sides are observed.
constexpr std::string_view kSearchPaths =
    "PATH PYTHONPATH NODE_PATH CLASSPATH PERL5LIB PERLLIB RUBYLIB LD_LIBRARY_PATH LIBRARY_PATH "
    "CPATH "
    "C_INCLUDE_PATH CPLUS_INCLUDE_PATH PKG_CONFIG_PATH CMAKE_PREFIX_PATH";
constexpr std::string_view kBuildFolders =
    "CARGO_TARGET_DIR CARGO_BUILD_TARGET_DIR CARGO_BUILD_BUILD_DIR DUNE_BUILD_DIR MIX_BUILD_PATH "
    "MIX_BUILD_ROOT";
constexpr std::string_view kOfTheShell = "PWD OLDPWD HOME _ INIT_CWD TMPDIR";

bool is_among(const std::string& name, std::string_view names) {
  return std::ranges::count(split(names), name) > 0;
}

/// Those that say where the user or the CI system stands, not where code is.
bool tells_whereabouts(const std::string& name) {
  const auto starts_it = [&](const std::string& start) { return name.starts_with(start); };
  return is_among(name, kOfTheShell) ||
         std::ranges::any_of(split("GITHUB_ RUNNER_ CI_ GIT_ BENCHPAIR_ DIRENV_ VSCODE_ npm_"),
                             starts_it);
}

std::string in_own_side(const Checkouts& checkouts, const fs::path& place) {
  const fs::path from_folder = ("/" / place).lexically_relative("/" / checkouts.prefix);
  return from_folder == "." ? "{dir}" : "{dir}/" + from_folder.string();
}

/// Whether the sides have all of it, so that nothing is lost by sending them to their own.
bool is_whole_in_sides(const Checkouts& checkouts, const fs::path& original,
                       const fs::path& place) {
  const auto is_copied = [&](const std::string& file) {
    return contains(file, "__pycache__/") || !checkouts.place_in_original(original / file) ||
           fs::exists(fs::symlink_status(checkouts.roots.head / place / file));
  };
  return fs::exists(checkouts.roots.base / place) && fs::exists(checkouts.roots.head / place) &&
         std::ranges::all_of(list_files(original), is_copied);
}

/// The folders that an editable install in the active environment adds to Python's path.
Strings editable_folders(const Checkouts& checkouts, const Variables& variables) {
  Strings folders;
  std::error_code absent;
  for (const char* name : {"VIRTUAL_ENV", "CONDA_PREFIX"}) {
    if (!variables.contains(name)) continue;
    for (const auto& python :
         fs::directory_iterator(fs::path(variables.at(name)) / "lib", absent)) {
      for (const auto& file : fs::directory_iterator(python.path() / "site-packages", absent)) {
        if (file.path().extension() != ".pth" || !file.is_regular_file()) continue;
        for (const auto& line : split(read_file(file.path()), "\r\n")) {
          const auto place = checkouts.place_in_original(line);
          if (place && fs::exists(checkouts.roots.head / *place))
            folders.push_back(in_own_side(checkouts, *place));
        }
      }
    }
  }
  std::ranges::sort(folders);
  folders.erase(std::unique(folders.begin(), folders.end()), folders.end());
  return folders;
}

std::string redirected(const Checkouts& checkouts, const std::string& name,
                       const std::string& value) {
  if (is_among(name, kSearchPaths)) {
    // The original stays behind it, for what git ignores, such as a virtual environment.
    Strings entries;
    for (const auto& entry : split(value, ":")) {
      if (const auto place = checkouts.place_in_original(entry))
        entries.push_back(in_own_side(checkouts, *place));
    }
    return entries.empty() ? value : join(entries, ":") + ':' + value;
  }
  const auto place = tells_whereabouts(name) ? std::nullopt : checkouts.place_in_original(value);
  if (is_among(name, kBuildFolders) && value.starts_with('/') && !contains(value, "{"))
    return place ? in_own_side(checkouts, *place) : "{dir}/target";
  return place && is_whole_in_sides(checkouts, value, *place) ? in_own_side(checkouts, *place)
                                                              : value;
}

Variables laid_over_inherited(Variables declared) {
  declared.insert(inherited_environment().begin(), inherited_environment().end());
  declared.try_emplace("PYTHONPATH");
  return declared;
}

}  // namespace

std::optional<fs::path> Checkouts::place_in_original(const fs::path& path) const {
  std::error_code unreadable;
  const fs::path real = path.is_absolute() ? fs::weakly_canonical(path, unreadable) : fs::path();
  const auto holds_it = [&](const fs::path& folder) { return is_within(real, folder); };
  if (real.empty() || std::ranges::any_of(shared, holds_it)) return std::nullopt;
  // One may lie inside the other.
  std::optional<fs::path> place;
  for (const auto& original : originals) {
    const fs::path inside = real.lexically_relative(original);
    if (holds_it(original) && (!place || inside.native().size() < place->native().size()))
      place = inside;
  }
  return place;
}

void Redirections::add(const Checkouts& checkouts, const Variables& declared) {
  const Variables variables = laid_over_inherited(declared);
  for (const auto& [name, value] : variables) {
    if (values_.contains({name, value})) continue;
    std::string own = redirected(checkouts, name, value);
    if (name == "PYTHONPATH") {
      Strings entries = editable_folders(checkouts, variables);
      if (!own.empty()) entries.insert(entries.begin(), own);
      own = join(entries, ":");
    }
    values_[{name, value}] = own;
  }
}

void Redirections::add_all_folders(const Checkouts& checkouts) {
  for (auto& [variable, own] : values_) {
    const auto& [name, value] = variable;
    const auto place = checkouts.place_in_original(value);
    if (own == value && place && !is_among(name, kOfTheShell) &&
        fs::is_directory(checkouts.roots.head / *place))
      own = in_own_side(checkouts, *place);
  }
}

Environment Redirections::environment(const Variables& declared,
                                      const Variables& placeholders) const {
  Environment environment;
  for (const auto& [name, value] : declared) environment[name] = fill(value, placeholders);
  for (const auto& [variable, own] : values_) {
    const auto& [name, value] = variable;
    if (own == value) continue;
    const Variables& holder = declared.contains(name) ? declared : inherited_environment();
    if ((holder.contains(name) ? holder.at(name) : "") == value)
      environment[name] = fill(own, placeholders);
  }
  return environment;
}

std::string Redirections::note() const {
  std::set<std::string> names;
  for (const auto& [variable, own] : values_) {
    if (own != variable.second) names.insert(variable.first);
  }
  if (names.empty()) return "";
  return fmt::format(
      "{} would have led both sides to the same files, so each side was pointed at its own",
      join(Strings(names.begin(), names.end()), ", "));
}

std::string Redirections::fingerprint() const {
  std::string text;
  for (const auto& [variable, own] : values_) {
    if (own != variable.second) text += fmt::format("{}={}\n", variable.first, own);
  }
  return text;
}

}  // namespace benchpair
