#include "runner/checkout/own_folders.hpp"

#include <algorithm>

#include "runner/process/command.hpp"

namespace benchpair {
namespace {

constexpr std::string_view kCommonCaches =
    "go-build pip pip-tools uv pypoetry pdm pipenv virtualenv yarn pnpm node node-gyp deno ccache "
    "sccache zig bazel bazelisk composer coursier vcpkg nix mise Homebrew huggingface torch "
    "ms-playwright puppeteer Cypress electron prisma fontconfig";
constexpr std::string_view kHomesOfTools =
    ".npm .yarn .bun .cargo .rustup go .m2 .gradle .ivy2 .ccache .conan2 .config/go "
    ".local/share/pnpm .local/share/uv .local/state/pnpm";
constexpr std::string_view kVariablesOfTools =
    "CARGO_HOME RUSTUP_HOME GOPATH GOMODCACHE GOCACHE GRADLE_USER_HOME PNPM_HOME PIP_CACHE_DIR "
    "UV_CACHE_DIR CCACHE_DIR SCCACHE_DIR YARN_CACHE_FOLDER npm_config_cache NPM_CONFIG_CACHE";

fs::path users_home() {
  return environment_value("HOME", "/nonexistent");
}

fs::path users_caches() {
  return environment_value("XDG_CACHE_HOME", users_home() / ".cache");
}

/// On a fresh machine there is nothing to link to yet, and each side would start from nothing.
void make_caches_of_tools() {
  const fs::path caches = users_caches();
  for (const auto& [tool, folder] : {std::pair{"go", caches / "go-build"},
                                     {"python3", caches / "pip"},
                                     {"uv", caches / "uv"},
                                     {"ccache", caches / "ccache"},
                                     {"pnpm", caches / "pnpm"},
                                     {"yarn", caches / "yarn"},
                                     {"npm", users_home() / ".npm"}}) {
    std::error_code read_only;
    if (fs::exists(users_home(), read_only) && process::find_program({.words = {tool}}))
      fs::create_directories(folder, read_only);
  }
}

void link_entries(const fs::path& from, const fs::path& to, bool (*is_wanted)(const fs::path&)) {
  fs::create_directories(to);
  std::error_code absent_or_taken;
  for (const auto& entry : fs::directory_iterator(from, absent_or_taken)) {
    const fs::path name = entry.path().filename();
    if (is_wanted(name)) fs::create_symlink(entry.path(), to / name, absent_or_taken);
  }
}

}  // namespace

Environment make_own_folders(const fs::path& home, const fs::path& temporary) {
  make_caches_of_tools();
  fs::create_directories(temporary);
  link_entries(users_caches(), home / ".cache", [](const fs::path& name) {
    return std::ranges::count(split(kCommonCaches), name.native()) > 0;
  });
  link_entries(users_home(), home, [](const fs::path& name) { return name != ".cache"; });

  // These tools key what they build by the paths of what they fetched, so a link will not do.
  Environment variables;
  for (const auto& [name, folder] : {std::pair{"GOPATH", "go"},
                                     {"CARGO_HOME", ".cargo"},
                                     {"RUSTUP_HOME", ".rustup"},
                                     {"XDG_DATA_HOME", ".local/share"},
                                     {"XDG_CONFIG_HOME", ".config"}}) {
    if (std::error_code absent; fs::exists(users_home(), absent))
      variables[name] = environment_value(name, users_home() / folder);
  }
  if (environment_value("GOPATH").empty() && variables.contains("GOPATH") &&
      contains(text_if_any(variables.at("XDG_CONFIG_HOME") + "/go/env"), "GOPATH="))
    variables.erase("GOPATH");
  variables.insert({{"HOME", home}, {"XDG_CACHE_HOME", home / ".cache"}, {"TMPDIR", temporary}});
  for (const char* name : {"TMP", "TEMP"}) {
    if (inherited_environment().contains(name)) variables[name] = temporary;
  }
  return variables;
}

bool is_in_common_cache(const fs::path& file) {
  static const std::vector<fs::path> folders = [] {
    std::vector<fs::path> all;
    for (const auto& name : split(kCommonCaches)) all.push_back(users_caches() / name);
    for (const auto& name : split(kHomesOfTools)) all.push_back(users_home() / name);
    for (const auto& name : split(kVariablesOfTools))
      all.emplace_back(environment_value(name.c_str(), "/nonexistent"));
    std::error_code unreadable;
    for (auto& folder : all) folder = fs::weakly_canonical(folder, unreadable);
    return all;
  }();
  return std::ranges::any_of(folders,
                             [&](const fs::path& folder) { return is_within(file, folder); });
}

}  // namespace benchpair
