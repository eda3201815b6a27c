#pragma once

#include "runner/measures/launcher.hpp"
#include "runner/reach/lens.hpp"

namespace benchpair::reach {

/// Traces untimed runs, and tells what they touch that differs between the sides.
class Observer {
 public:
  /// Each side has a folder below `scratch` for what we build and write for it. A runtime that
  /// `lists_to_import` opens folders without their names being its input, and a file with one of
  /// the `caches` in its path is none either.
  Observer(Launcher& launcher, const fs::path& scratch, bool lists_to_import, Strings caches);

  /// Nothing where the runs failed under the tracer. Only a run of both sides
  /// shows that they take different files from elsewhere.
  [[nodiscard]] std::optional<Contacts> observe(const std::vector<Side>& sides,
                                                const std::function<void(Side)>& run);
  [[nodiscard]] const Changes& changes() const { return changes_; }

 private:
  using Logs = PerSide<process::FileLog>;

  [[nodiscard]] std::optional<Logs> trace(const std::vector<Side>& sides,
                                          const std::function<void(Side)>& run, Contacts& contacts);
  /// Returns false if a lens has only now begun to watch one.
  [[nodiscard]] bool weigh_files(const Logs& logs, bool has_both_sides, Contacts& contacts);
  void weigh_folders(const Logs& logs, Contacts& contacts);
  /// None for a file outside the sides.
  [[nodiscard]] std::optional<DifferingFile> on_both_sides(Side side, const fs::path& path) const;
  [[nodiscard]] bool differs(const DifferingFile& file);
  [[nodiscard]] std::string neutral(std::string_view text) const;

  Launcher& launcher_;
  bool lists_to_import_;
  Strings caches_;
  /// Folders that stand for each other. The first are ours.
  std::vector<PerSide<fs::path>> roots_;
  Changes changes_;
  std::vector<std::unique_ptr<Lens>> lenses_;
  /// By the head's path. None for one that no lens has adopted.
  std::map<fs::path, const Lens*> watchers_;
  /// By the head's path and both sides' stamps.
  std::map<std::string, bool> differences_;
};

}  // namespace benchpair::reach
