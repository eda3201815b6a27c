#pragma once

#include <optional>

#include "common/files/files.hpp"
#include "common/support/environment.hpp"
#include "common/support/text.hpp"

namespace benchpair {

struct Commit {
  std::string tree;
  Strings parents;

  bool operator==(const Commit&) const = default;
};

/// Whether the text is a full object name: 40 or 64 lower-case hex digits.
[[nodiscard]] bool is_object_name(std::string_view text);

struct GitOutcome {
  /// None if it did not exit by itself.
  std::optional<int> code;
  std::string output;
  std::string errors;
  /// How it ended, with its last words, to follow its name in a message.
  std::string ending;
};

/// Runs git in one folder.
class Git {
 public:
  /// Runs the words in a folder, with those variables on top of the inherited ones. Each program
  /// has its own way to start another.
  using Start = GitOutcome (*)(const Strings&, const fs::path&, const Environment&);

  Git(Start start, fs::path folder) : start_(start), folder_(std::move(folder)) {}

  [[nodiscard]] const fs::path& folder() const { return folder_; }
  /// The same repository, with more variables set.
  [[nodiscard]] Git with(Environment more) const;
  /// The same repository, with settings such as "core.fsmonitor=false".
  [[nodiscard]] Git configured(const Strings& settings) const;
  /// The same repository, but new objects go to `folder`, so that the user's own stays as it is.
  [[nodiscard]] Git writing_objects_to(const fs::path& folder) const;

  [[nodiscard]] GitOutcome attempt(Strings arguments) const;
  /// Standard output without its last newline. Throws RunError when git fails.
  // NOLINTNEXTLINE(modernize-use-nodiscard): some commands are run for their effect.
  std::string run(const Strings& arguments) const;
  /// As `run`, but nothing when git fails.
  [[nodiscard]] std::optional<std::string> query(const Strings& arguments) const;

  /// The full name of the commit that a revision stands for.
  [[nodiscard]] std::optional<std::string> resolve(const std::string& revision) const;
  /// From the object itself, so a shallow clone still tells the true parents.
  [[nodiscard]] std::optional<Commit> commit(const std::string& name) const;
  [[nodiscard]] bool is_shallow() const;

 private:
  Start start_;
  fs::path folder_;
  Environment environment_;
  Strings options_;
};

}  // namespace benchpair
