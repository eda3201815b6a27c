#include "runner/reach/settings.hpp"

#include <algorithm>

#include "common/support/error.hpp"
#include "runner/checkout/manifests.hpp"

namespace benchpair::reach {
namespace {

/// What a new dependency or build changes is seen in the files that it leaves.
constexpr std::string_view kIdleInPackage =
    "version description keywords author contributors license repository homepage bugs funding "
    "files "
    "scripts engines packageManager dependencies devDependencies peerDependencies "
    "optionalDependencies";
constexpr std::string_view kIdleInPyproject = "project build-system dependency-groups";

std::string without(std::string_view idle, const json::Document& document) {
  const Strings keys = split(idle);
  std::string rest;
  for (const auto& [key, value] : document.root().members()) {
    if (std::ranges::count(keys, key) == 0) rest += key + value.dump();
  }
  return rest;
}

}  // namespace

std::optional<std::string> settings_in(const fs::path& file) {
  try {
    if (file.filename() == "package.json") return without(kIdleInPackage, {read_file(file), file});
    if (file.filename() == "pyproject.toml")
      return without(kIdleInPyproject, toml_as_json(read_file(file), file));
  } catch (const InputError&) {
  }
  return std::nullopt;
}

}  // namespace benchpair::reach
