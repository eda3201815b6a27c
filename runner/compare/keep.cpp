#include "runner/compare/keep.hpp"

#include "common/support/error.hpp"
#include "common/support/log.hpp"
#include "runner/checkout/tree.hpp"

namespace benchpair {
namespace {

constexpr const char* kKeptMark = ".kept-by-benchpair";

void replace_with_copy(const fs::path& from, const fs::path& to) {
  remove_tree(to);
  fs::create_directories(to);
  copy_files(from, list_files(from), to);
}

/// As a user would type it. With sizes, it is for the largest. A server gets some port.
std::string shell_command(const std::string& command, const ScenarioSpec& spec,
                          const Folders& folders, Side side) {
  Variables values = folders.variables(side);
  values.insert(spec.parameters.begin(), spec.parameters.end());
  values.try_emplace("port", side == Side::kBase ? "8001" : "8002");
  if (!spec.sizes.empty()) values["size"] = std::to_string(spec.sizes.back());
  Strings words = command_words(command, values, spec.shell);
  Variables environment = take_assignments(words);
  environment.merge(folders.redirections->environment(spec.environment, values));
  std::string line = "cd " + shell_word(folders.sides[side].string()) + " &&";
  for (const auto& [name, value] : environment)
    line += fmt::format(" {}={}", name, shell_word(value));
  for (const auto& word : words) line += ' ' + shell_word(word);
  return spec.input.empty() ? line : line + " < " + shell_word(fill(spec.input, values));
}

}  // namespace

void require_room_to_keep(const fs::path& folder) {
  require_writable(folder / kKeptMark);
  for (const char* name : {"base", "head", "data"}) {
    if (fs::exists(folder / name) && !fs::exists(folder / kKeptMark))
      throw InputError("--keep: {} exists already; name another folder", (folder / name).string());
  }
}

void keep_sides(const Suite& suite, const Workspace& workspace, const fs::path& folder) {
  const fs::path place = fs::canonical(folder);
  write_file(place / kKeptMark, "");
  Folders kept = workspace.folders();
  replace_with_copy(kept.data, place / "data");
  kept.data = place / "data";
  for (const Side side : kSides) {
    const fs::path root = workspace.root(side);
    if (root.empty()) continue;
    replace_with_copy(root, place / name_of(side));
    const fs::path inside = kept.sides[side].lexically_relative(root);
    kept.sides[side] = inside == "." ? place / name_of(side) : place / name_of(side) / inside;
  }
  for (const auto& spec : suite.scenarios) {
    for (const Side side : kSides) {
      for (const auto& command : {spec.service, spec.commands[side]}) {
        if (!command.empty())
          log::info(fmt::format("kept the {} of {}: {}", name_of(side), spec.name,
                                shell_command(command, spec, kept, side)));
      }
    }
  }
}

}  // namespace benchpair
