#pragma once

// The table of frameworks. Each is a file NAME_driver.cpp here that defines `NAME_framework()`,
// from which CMake makes the table.

#include <memory>

#include "runner/frameworks/driver.hpp"

namespace benchpair::frameworks {

/// Which files of a project are a framework's benchmarks. Each list is between bars.
struct FileRules {
  /// Those that define benchmarks have such a name, and one of the marks in their text.
  /// Without marks, the name will do.
  std::string_view names;
  std::string_view marks;
  /// From the folder of such a file: what belongs to it.
  std::string_view companions;
  /// The folder of a project's tests holds its benchmarks' helpers and inputs too.
  bool has_helpers_in_tests = false;
  /// It runs whatever files are there, where others run those that the build lists.
  bool finds_its_files = false;
  /// The marks may stand in the program's own sources, so the file's place has to tell too.
  bool needs_a_place = false;
  /// The code that they time stands beside them, whatever the folder is called.
  bool stand_beside_code = false;
};

struct Framework {
  Measure measure;
  FileRules files;
  std::unique_ptr<Driver> (*drive)(Context);
  Manner manner;
  /// We know nothing of the harness: its one call runs all benchmarks, and its times may be means
  /// or medians.
  bool is_unknown = false;
  /// Its listing runs each benchmark, and so shows that all work.
  bool lists_by_running = false;
  /// In a profile, the stacks of the timed work have a function whose name ends so.
  std::string_view timed_function;
  /// Between bars: parts of the paths of what it makes of files that it reads anyway.
  std::string_view caches;
  /// In a count of the heap. Python keeps its numbers up to 256, and allocates any other that a
  /// harness's loop counts with.
  std::uint64_t most_counted_calls = UINT64_MAX;
};

template <typename Own>
[[nodiscard]] std::unique_ptr<Driver> drive(Context context) {
  return std::make_unique<Own>(std::move(context));
}

[[nodiscard]] std::span<const Framework> all_frameworks();

[[nodiscard]] inline const Framework& framework_for(Measure measure) {
  return *std::ranges::find(all_frameworks(), measure, &Framework::measure);
}

}  // namespace benchpair::frameworks
