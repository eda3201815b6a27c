#include "runner/frameworks/benchmark_files.hpp"

#include <algorithm>

#include "common/suite/words.hpp"
#include "runner/checkout/tree.hpp"

namespace benchpair::frameworks {
namespace {

bool has_name(const fs::path& file, std::string_view patterns) {
  return !matching({file.filename()}, split(patterns, "|")).empty();
}

bool is_code(const fs::path& file) {
  static const Strings endings = split(
      ".c .cc .cpp .cxx .cu .h .hh .hpp .s .S .go .rs .py .pyx .js .mjs .cjs .jsx .ts .mts .cts "
      ".tsx .vue .java .kt .scala .groovy .rb .zig .swift .cs .php .lua .pl .pm .hs .ml .ex "
      ".erl .jl .dart .nim .clj .m .f90");
  return std::ranges::count(endings, file.extension().string()) > 0;
}

/// A change of dependencies is a change of the program, wherever it is written down.
bool names_dependencies(const fs::path& file) {
  return has_name(
      file,
      "package.json|*.lock|*.lockb|*-lock.json|*-lock.yaml|go.mod|go.sum|Cargo.toml|pyproject.toml|"
      "requirements*.txt|pom.xml|*.gradle|*.gradle.kts|conanfile.*|vcpkg.json");
}

/// It is code, but not the project's.
bool configures_a_tool(const fs::path& file) {
  return has_name(file, "setup.py|noxfile.py|conf.py|conftest.py|*.config.*|build.rs");
}

bool is_named_for_benchmarks(const std::string& name) {
  return std::ranges::any_of(split(lowercase(name), "-_."), [](const std::string& word) {
    return word == "bench" || word == "benches" || word == "benchmark" || word == "benchmarks" ||
           word == "jmh";
  });
}

/// The nearest folder above the file that is there for benchmarks; empty if none is.
fs::path folder_for_benchmarks(const fs::path& file, bool tests_too) {
  for (fs::path folder = file.parent_path(); !folder.empty(); folder = folder.parent_path()) {
    const std::string name = folder.filename();
    if (is_named_for_benchmarks(name) || (tests_too && (name == "test" || name == "tests")))
      return folder;
  }
  return {};
}

bool is_in_a_place_for_benchmarks(const fs::path& file) {
  return is_named_for_benchmarks(file.stem()) || !folder_for_benchmarks(file, false).empty();
}

std::string text_in(const fs::path& file) {
  return fs::is_regular_file(fs::symlink_status(file)) ? text_if_any(file) : "";
}

/// What its source is most likely to spell out, of a name such as "pkg.BenchmarkSort/large".
std::string leading_word(const std::string& benchmark) {
  const auto in_go = benchmark.find(".Benchmark");
  const Strings words = split(benchmark.substr(in_go == std::string::npos ? 0 : in_go), " ./:<[(");
  return words.empty() ? benchmark : words.front();
}

}  // namespace

BenchmarkFiles::BenchmarkFiles(const ScenarioSpec& spec, PerSide<fs::path> folders,
                               const PerSide<Strings>& files)
    : folders_(std::move(folders)) {
  if (spec.traits().harness != Harness::kFramework) return;
  rules_ = framework_for(spec.measure).files;
  Strings either;
  std::ranges::set_union(files.base, files.head, std::back_inserter(either));

  Strings names;
  for (const auto& name : split(rules_.names, "|")) names.push_back("**/" + name);
  for (const auto& file : matching(either, names)) {
    if (has_name(file, rules_.names) && defines_benchmarks(file)) defining_.insert(file);
  }
  // Of an unknown harness, we know only the script that its command names.
  for (const auto& word : names.empty() ? split(spec.commands.head, " '\"") : Strings{}) {
    const std::string file = fs::path(replace_all(word, "{dir}", ".")).lexically_normal();
    if (std::ranges::binary_search(either, file) && is_in_a_place_for_benchmarks(file))
      defining_.insert(file);
  }

  std::set<fs::path> own_folders;
  std::set<fs::path> whole_folders;
  for (const auto& file : defining_) {
    own_folders.insert(fs::path(file).parent_path());
    if (!rules_.stand_beside_code)
      whole_folders.insert(folder_for_benchmarks(file, rules_.has_helpers_in_tests));
  }
  whole_folders.erase("");
  const Strings companions = split(rules_.companions, "|");
  are_all_the_code_ = true;
  for (const auto& file : either) {
    bool belongs = defining_.contains(file);
    for (fs::path above = file; !belongs && !above.empty();) {
      above = above.parent_path();
      belongs = (whole_folders.contains(above) && !names_dependencies(file)) ||
                (own_folders.contains(above) &&
                 !matching({fs::path(file).lexically_relative(above)}, companions).empty());
    }
    std::error_code absent;
    if (!belongs) {
      are_all_the_code_ &= !is_code(file) || configures_a_tool(file) ||
                           fs::file_size(folders_.head / file, absent) == 0;
      continue;
    }
    all_.insert(file);
    if (hash_files(folders_.base, {file}) != hash_files(folders_.head, {file}))
      differing_.insert(file);
  }
}

bool BenchmarkFiles::defines_benchmarks(const std::string& file) const {
  const auto is_marked = [&](Side side) {
    const std::string text = text_in(folders_[side] / file);
    std::size_t mark = rules_.marks.empty() ? 0 : std::string::npos;
    for (const auto& words : split(rules_.marks, "|")) mark = std::min(mark, text.find(words));
    // A source of the program may have its benchmarks at its end, under a condition.
    const bool is_optional =
        rules_.needs_a_place || std::min(text.find("#if"), text.find("#[cfg")) < mark;
    return mark != std::string::npos && (!is_optional || is_in_a_place_for_benchmarks(file));
  };
  if (rules_.finds_its_files) return std::ranges::any_of(kSides, is_marked);
  // Its name says nothing, so a source of the program must not become one by gaining a mark.
  return std::ranges::all_of(
      kSides, [&](Side side) { return !fs::exists(folders_[side] / file) || is_marked(side); });
}

bool BenchmarkFiles::defines_any(Side side) const {
  return std::ranges::any_of(
      defining_, [&](const std::string& file) { return fs::exists(folders_[side] / file); });
}

const std::string& BenchmarkFiles::text_of(const std::string& file) {
  if (!texts_.contains(file))
    texts_[file] = text_in(folders_.base / file) + text_in(folders_.head / file);
  return texts_[file];
}

std::set<std::string> BenchmarkFiles::reached_from(const std::set<std::string>& edited) {
  // Any benchmark may read an input, and pytest loads its fixtures unasked.
  const auto reaches_all = [](const fs::path& file) {
    return !is_code(file) || configures_a_tool(file);
  };
  if (std::ranges::any_of(edited, reaches_all)) return all_;
  std::set<std::string> reached = edited;
  for (Strings open(edited.begin(), edited.end()); !open.empty();) {
    const fs::path file = open.back();
    open.pop_back();
    for (const auto& user : all_) {
      // A file that uses another names it, unless both are of one Go package.
      const bool may_use = file.extension() == ".go"
                               ? file.parent_path() == fs::path(user).parent_path()
                               : is_code(user) && contains(text_of(user), file.stem().native());
      if (may_use && reached.insert(user).second) open.push_back(user);
    }
  }
  return reached;
}

bool BenchmarkFiles::is_untouched(const std::string& benchmark,
                                  const std::set<std::string>& edited) {
  if (!reached_) reached_ = reached_from(edited);
  Strings homes;
  std::ranges::copy_if(defining_, std::back_inserter(homes), [&](const std::string& file) {
    return benchmark.starts_with(file) ||
           contains(benchmark, '.' + fs::path(file).stem().string() + '.');
  });
  if (homes.empty()) {
    std::ranges::copy_if(defining_, std::back_inserter(homes), [&](const std::string& file) {
      return contains(text_of(file), leading_word(benchmark));
    });
  }
  return !homes.empty() && std::ranges::none_of(homes, [&](const std::string& file) {
    return reached_->contains(file);
  });
}

}  // namespace benchpair::frameworks
