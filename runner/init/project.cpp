#include "runner/init/project.hpp"

#include <algorithm>

#include "runner/checkout/tree.hpp"
#include "runner/frameworks/framework.hpp"
#include "runner/process/git.hpp"
#include "runner/process/run.hpp"

namespace benchpair::init {
namespace {

bool is_foreign(const fs::path& file) {
  static const Strings folders =
      split("node_modules vendor third_party third-party testdata .venv");
  return std::ranges::any_of(
      file, [](const fs::path& part) { return std::ranges::count(folders, part.native()) > 0; });
}

}  // namespace

Project::Project(const fs::path& folder)
    : source_(Source::of_folder(
          folder, scratch_.path(),
          {folder / "node_modules", folder / ".venv", folder / "target", folder / "build"})) {
  const fs::path top = fs::canonical(scratch_.path()) / "copy";
  source_.write_to(top);
  folder_ = source_.prefix().empty() ? top : top / source_.prefix();
  fs::create_directories(folder_);
  files_ = list_files(folder_);
  std::erase_if(files_, is_foreign);
}

bool Project::has_here_or_above(const char* file) const {
  fs::path folder = folder_;
  while (!fs::exists(folder / file) && folder != fs::canonical(scratch_.path()))
    folder = folder.parent_path();
  return fs::exists(folder / file);
}

bool Project::lacks_a_submodule() const {
  return contains(
      '\n' + process::git_in(source_.folder()).query({"submodule", "status"}).value_or(""), "\n-");
}

std::string Project::text(const fs::path& file) const {
  std::error_code gone;
  return fs::file_size(folder_ / file, gone) <= kMebibyte
             ? std::string(without_bom(read_file(folder_ / file)))
             : "";
}

Strings Project::find(const std::string& pattern, std::string_view content) const {
  Strings found = matching(files_, {pattern});
  std::erase_if(found, [&](const std::string& file) {
    return matching({fs::path(file).filename()}, {fs::path(pattern).filename()}).empty() ||
           (!content.empty() && !contains(text(file), content));
  });
  return found;
}

Strings Project::benchmark_files(Measure measure) const {
  const frameworks::FileRules& rules = frameworks::framework_for(measure).files;
  const Strings marks = split(rules.marks, "|");
  std::set<std::string> found;
  for (const auto& name : split(rules.names, "|")) {
    for (const auto& file : find("**/" + name)) {
      const std::string own = text(file);
      if (marks.empty() ||
          std::ranges::any_of(marks, [&](const std::string& mark) { return contains(own, mark); }))
        found.insert(file);
    }
  }
  return {found.begin(), found.end()};
}

std::optional<fs::path> Project::home_of(const fs::path& file, const char* manifest,
                                         std::string_view content) const {
  for (fs::path folder = file; !folder.empty();) {
    folder = folder.parent_path();
    if (has(folder / manifest) && contains(text(folder / manifest), content)) return folder;
  }
  return std::nullopt;
}

process::Outcome Project::ask(const Strings& words, const fs::path& folder) const {
  constexpr double kPatienceSeconds = 600;
  return process::run({.words = words, .directory = folder_ / folder},
                      {{.timeout_seconds = kPatienceSeconds}});
}

}  // namespace benchpair::init
