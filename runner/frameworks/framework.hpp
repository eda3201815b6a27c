#pragma once

// The table of frameworks. Each has one file here, and one row in framework.cpp.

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
};

[[nodiscard]] const Framework& framework_for(Measure measure);

std::unique_ptr<Driver> drive_criterion(Context context);
std::unique_ptr<Driver> drive_go(Context context);
std::unique_ptr<Driver> drive_google_benchmark(Context context);
std::unique_ptr<Driver> drive_jmh(Context context);
std::unique_ptr<Driver> drive_json(Context context);
std::unique_ptr<Driver> drive_pyperf(Context context);
std::unique_ptr<Driver> drive_pytest(Context context);
std::unique_ptr<Driver> drive_vitest(Context context);

}  // namespace benchpair::frameworks
