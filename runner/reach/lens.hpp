#pragma once

// A file that differs makes every benchmark that opens it a reached one, unless a lens can tell
// which of its parts differ, and which of those run.

#include <functional>
#include <memory>

#include "common/artifact/side.hpp"
#include "runner/process/command.hpp"
#include "runner/process/file_log.hpp"
#include "runner/reach/changes.hpp"

namespace benchpair::reach {

struct DifferingFile {
  /// From the top of its side.
  std::string name;
  PerSide<fs::path> paths;
};

class Lens {
 public:
  explicit Lens(Changes& changes) : changes_(changes) {}
  Lens(const Lens&) = delete;
  Lens& operator=(const Lens&) = delete;
  virtual ~Lens() = default;

  /// Whether it will watch the file from now on.
  virtual bool adopt(const DifferingFile& file) = 0;
  /// Before a run that is traced into `log`. Its own files begin with that path too.
  virtual void prepare(Side /*side*/, const fs::path& /*log*/) const {}
  virtual void dress(process::Command& /*command*/) const {}
  /// After the runs. A side that did not run has no log.
  virtual void read(const PerSide<fs::path>& logs, const PerSide<process::FileLog>& seen,
                    Contacts& contacts) = 0;
  /// Whether it could look into a file that it has adopted.
  [[nodiscard]] virtual bool explains(const DifferingFile& /*file*/) const { return true; }

 protected:
  [[nodiscard]] Changes& changes() const { return changes_; }

 private:
  Changes& changes_;
};

using Neutral = std::function<std::string(std::string_view)>;

/// Executables and shared libraries, by function.
[[nodiscard]] std::unique_ptr<Lens> lens_for_native_code(Changes& changes, Neutral neutral);
/// Python and JavaScript, by function.
[[nodiscard]] std::unique_ptr<Lens> lens_for_scripts(Changes& changes);
/// By class.
[[nodiscard]] std::unique_ptr<Lens> lens_for_jars(Changes& changes);

}  // namespace benchpair::reach
