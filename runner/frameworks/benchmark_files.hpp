#pragma once

#include <set>

#include "runner/frameworks/framework.hpp"

namespace benchpair::frameworks {

/// The files of a project that make up one scenario's benchmarks, and not the code that they time.
/// Paths are from the project's folder.
class BenchmarkFiles {
 public:
  /// From both revisions as they were checked out. A scenario without a framework has none.
  BenchmarkFiles(const ScenarioSpec& spec, PerSide<fs::path> folders,
                 const PerSide<Strings>& files);

  /// Those that are not the same in both revisions.
  [[nodiscard]] const std::set<std::string>& differing() const { return differing_; }
  [[nodiscard]] bool defines_any(Side side) const;
  /// The project has no other code, so these files are what is measured too.
  [[nodiscard]] bool are_all_the_code() const { return are_all_the_code_; }
  /// Whether a file that only one revision has is run without being listed anywhere.
  [[nodiscard]] bool are_found_by_the_framework() const { return rules_.finds_its_files; }

  /// Whether the benchmark surely depends on none of the `edited` files.
  [[nodiscard]] bool is_untouched(const std::string& benchmark,
                                  const std::set<std::string>& edited);

 private:
  [[nodiscard]] bool defines_benchmarks(const std::string& file) const;
  /// Both revisions' versions, one after the other.
  [[nodiscard]] const std::string& text_of(const std::string& file);
  [[nodiscard]] std::set<std::string> reached_from(const std::set<std::string>& edited);

  FileRules rules_;
  PerSide<fs::path> folders_;
  std::set<std::string> defining_;
  std::set<std::string> all_;
  std::set<std::string> differing_;
  bool are_all_the_code_ = false;
  std::map<std::string, std::string> texts_;
  std::optional<std::set<std::string>> reached_;
};

}  // namespace benchpair::frameworks
