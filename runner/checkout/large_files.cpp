#include "runner/checkout/large_files.hpp"

#include "common/support/error.hpp"
#include "common/support/inert.hpp"
#include "runner/process/run.hpp"

namespace benchpair {
namespace {

bool is_pointer(const fs::path& file) {
  constexpr std::uintmax_t kLongestPointer = 1024;
  std::error_code absent;
  return fs::is_regular_file(fs::symlink_status(file, absent)) &&
         fs::file_size(file) <= kLongestPointer &&
         read_file(file).starts_with("version https://git-lfs.github.com/spec/");
}

}  // namespace

void fill_large_files(const Git& git, const fs::path& folder, const fs::path& root) {
  for (const auto& name :
       split(git.query({"ls-files", "-z", ":(attr:filter=lfs)"}).value_or(""), {"\0", 1})) {
    const fs::path file = root / name;
    if (!is_pointer(file) || is_pointer(folder / name)) continue;
    const fs::path content = file.native() + ".content";
    const auto outcome = process::run(
        {.words = {"sh", "-c",
                   R"(git -c lfs.fetchinclude= -c lfs.fetchexclude= lfs smudge -- "$0" >"$1")",
                   name, content},
         .directory = git.folder(),
         .environment = {{"GIT_LFS_SKIP_SMUDGE", "0"}},
         .input = file});
    if (outcome.succeeded() && !is_pointer(content)) {
      fs::permissions(content, fs::status(file).permissions());
      fs::rename(content, file);
      continue;
    }
    fs::remove(content);
    if (fs::exists(folder / name))
      throw RunError(
          "Git LFS has only a pointer for {} in one revision, though the file is whole in your "
          "checkout; run `git lfs fetch origin` with both revisions{}",
          quote(name), outcome.last_words());
  }
}

}  // namespace benchpair
