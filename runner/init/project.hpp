#pragma once

#include "common/artifact/measure.hpp"
#include "runner/checkout/source.hpp"
#include "runner/process/command.hpp"

namespace benchpair::init {

/// A copy of the files that git does not ignore, in which the project's own tools may be asked.
class Project {
 public:
  explicit Project(const fs::path& folder);

  [[nodiscard]] const Source& source() const { return source_; }
  /// Of the copy.
  [[nodiscard]] const fs::path& folder() const { return folder_; }
  [[nodiscard]] bool has(const fs::path& file) const { return fs::exists(folder_ / file); }
  /// Also in a folder above, as far as the top of the repository.
  [[nodiscard]] bool has_here_or_above(const char* file) const;
  [[nodiscard]] bool lacks_a_submodule() const;
  /// Empty for a file that is absent or huge.
  [[nodiscard]] std::string text(const fs::path& file) const;
  /// The files that match the pattern and hold the text, but for those of other projects in it.
  [[nodiscard]] Strings find(const std::string& pattern, std::string_view content = "") const;
  /// Those that look like that framework's benchmarks.
  [[nodiscard]] Strings benchmark_files(Measure measure) const;
  /// The nearest folder above the file that has a `manifest` with that text.
  [[nodiscard]] std::optional<fs::path> home_of(const fs::path& file, const char* manifest,
                                                std::string_view content = "") const;
  [[nodiscard]] process::Outcome ask(const Strings& words, const fs::path& folder = "") const;

 private:
  TemporaryFolder scratch_;
  Source source_;
  fs::path folder_;
  Strings files_;
};

}  // namespace benchpair::init
