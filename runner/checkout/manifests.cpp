#include "runner/checkout/manifests.hpp"

#include <algorithm>
#include <cctype>
#include <sstream>

#include "common/json/document.hpp"
#include "common/suite/setting.hpp"
#include "common/support/error.hpp"
#include "runner/checkout/tree.hpp"

namespace benchpair {
namespace {

constexpr std::string_view kLockFiles =
    "package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb deno.lock "
    "Cargo.lock go.sum poetry.lock uv.lock pdm.lock Pipfile.lock pylock.toml requirements*.txt "
    "Gemfile.lock composer.lock conan.lock";

constexpr std::string_view kInJson =
    "package.json package-lock.json npm-shrinkwrap.json Pipfile.lock composer.json composer.lock";
constexpr std::string_view kInToml =
    "pyproject.toml Pipfile poetry.lock uv.lock pdm.lock pylock.toml";
constexpr std::string_view kInLines =
    "*requirements*.txt *requirements*.in constraints*.txt requirements/*.txt environment.y*ml "
    "yarn.lock pnpm-lock.yaml pnpm-workspace.yaml bun.lock Gemfile Gemfile.lock cpanfile";
/// Programs, of which only a line with a bound on a version is about a package.
constexpr std::string_view kInCode = "setup.py setup.cfg *.gemspec";
constexpr std::string_view kOfTheJvm = "pom.xml build.gradle* libs.versions.toml";
constexpr std::string_view kPatches = "patches/*";

/// A package's key, and something that a file says of it.
using Statements = std::set<std::pair<std::string, std::string>>;

bool is_named(const fs::path& file, std::string_view patterns) {
  const Strings names{file.filename(), file.parent_path().filename() / file.filename()};
  return !matching(names, split(patterns)).empty();
}

/// "a" and "b" in "a==1.2, b@^3", and "@scope/a" whole.
Strings keys_in(std::string_view text) {
  Strings keys;
  for (std::string word : split(text, " \t\"'`,;:=<>!~^()[]{}|+*\\")) {
    word = word.substr(0, word.find('@', 1));
    if (word.starts_with('/')) word.erase(0, 1);
    if (word.starts_with('@') || std::isalpha(static_cast<unsigned char>(word[0])) != 0)
      keys.push_back(package_key(word));
  }
  return keys;
}

bool lists_packages(const std::string& key) {
  static const Strings marks = split("dependenc require override resolution constraint");
  static const Strings names =
      split("package packages packages-dev dev-packages default develop sources");
  return std::ranges::count(names, key) > 0 || std::ranges::any_of(marks, [&](const auto& mark) {
           return contains(lowercase(key), mark);
         });
}

void add_statement(std::string_view about, const json::Node& said, Statements& statements) {
  constexpr std::string_view kInstalled = "node_modules/";
  if (const auto at = about.rfind(kInstalled); at != std::string_view::npos)
    about.remove_prefix(at + kInstalled.size());
  if (const Strings keys = keys_in(about); !keys.empty())
    statements.emplace(keys.front(), said.dump());
}

void collect_statements(const json::Node& node, bool is_of_packages, Statements& statements) {
  for (const auto& item :
       node.is_array() && is_of_packages ? node.items() : std::vector<json::Node>()) {
    if (item.is_string()) add_statement(item.text(), item, statements);
    if (!item.has("name") || !item["name"].is_string()) continue;
    // A lock file has the project itself too.
    if (const json::Node source = item["source"]; !source.has("editable") && !source.has("virtual"))
      add_statement(item["name"].text(), item, statements);
  }
  if (!node.is_object()) return;
  for (const auto& [key, value] : node.members()) {
    if (is_of_packages && !value.is_array()) {
      add_statement(key, value, statements);
    } else {
      collect_statements(value, is_of_packages || lists_packages(key), statements);
    }
  }
}

std::optional<Statements> statements_in_tree(const fs::path& file, const std::string& text) {
  try {
    Statements statements;
    if (!trim(text).empty())
      collect_statements(
          (is_named(file, kInToml) ? toml_as_json(text, file) : json::Document(text, file)).root(),
          false, statements);
    return statements;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// A version may stand on a line of its own: indented below the name, or in XML right after it.
Statements statements_in_lines(const fs::path& file, std::string_view text) {
  const bool is_code = is_named(file, kInCode);
  const bool is_xml = file.extension() == ".xml";
  Statements statements;
  std::map<std::size_t, std::string> openers;
  for (std::string_view line : split_lines(without_bom(text))) {
    line = line.substr(0, line.find(" #"));
    if (trim(line).empty() || trim(line).starts_with('#')) continue;
    const std::size_t depth = is_xml ? 0 : line.find_first_not_of(" \t");
    if (!is_xml || !contains(line, "<version>"))
      openers.erase(openers.lower_bound(depth), openers.end());
    const std::string said =
        (openers.empty() ? "" : openers.rbegin()->second + ' ') + std::string(trim(line));
    openers[depth] = trim(line);
    if (is_code && line.find_first_of("<>") == std::string_view::npos && !contains(line, "==") &&
        !contains(line, "~="))
      continue;
    // Maven's property for a version is named after its package.
    for (const auto& key : keys_in(said))
      statements.emplace(replace_all(key, "-version", ""), said);
  }
  return statements;
}

/// "@scope+a+1.2.patch" and "@scope__a@1.2.patch" are for "@scope/a".
Strings patched_package(const fs::path& file) {
  std::string name = replace_all(file.stem().native(), "__", "/");
  if (name.starts_with('@') && !contains(name, "/") && contains(name, "+"))
    name[name.find('+')] = '/';
  return keys_in(name);
}

}  // namespace

Strings lock_files(const Strings& files, const fs::path& prefix, const Strings& share) {
  std::vector<fs::path> folders{"", prefix};
  for (const auto& path : share) folders.push_back((prefix / path).parent_path());
  Strings patterns;
  for (const auto& folder : folders) {
    for (const auto& name : split(kLockFiles)) patterns.push_back(folder / name);
  }
  return matching(files, patterns);
}

json::Document toml_as_json(std::string_view text, const std::string& source) {
  const toml::table table = parse_toml(text, source);
  std::ostringstream as_json;
  as_json << toml::json_formatter(table);
  return {as_json.str(), source};
}

std::string package_key(std::string_view name) {
  return replace_all(replace_all(lowercase(name), "_", "-"), ".", "-");
}

ChangedPackages changed_packages(const PerSide<fs::path>& roots, const fs::path& file) {
  if (is_named(file, kPatches)) {
    const Strings keys = patched_package(file);
    return {{keys.begin(), keys.end()}};
  }
  const bool is_tree = is_named(file, kInJson) || is_named(file, kInToml);
  if (!is_tree && !is_named(file, kInLines) && !is_named(file, kInCode) &&
      !is_manifest_of_the_jvm(file))
    return {};
  const PerSide<std::string> texts{text_if_any(roots.base / file), text_if_any(roots.head / file)};
  const auto base = is_tree ? statements_in_tree(file, texts.base) : std::nullopt;
  const auto head = base ? statements_in_tree(file, texts.head) : std::nullopt;
  Statements changed;
  std::ranges::set_symmetric_difference(
      base && head ? *base : statements_in_lines(file, texts.base),
      head ? *head : statements_in_lines(file, texts.head), std::inserter(changed, changed.end()));
  ChangedPackages packages{.is_sure = head && !head->empty()};
  for (const auto& [key, said] : changed) packages.keys.insert(key);
  return packages;
}

fs::path owner_of_manifest(const fs::path& file) {
  fs::path folder = file.parent_path();
  while (std::ranges::count(split("requirements patches .yarn gradle"),
                            folder.filename().native()) > 0)
    folder = folder.parent_path();
  return folder;
}

bool is_manifest_of_the_jvm(const fs::path& file) {
  return is_named(file, kOfTheJvm);
}

}  // namespace benchpair
