#pragma once

// Variables that would lead both sides to one copy of the code, or to one build folder, are given a
// value of each side's own.

#include "common/artifact/artifact.hpp"
#include "common/suite/words.hpp"
#include "runner/process/command.hpp"

namespace benchpair {

/// The user's folders, and the sides that are copies of them.
struct Checkouts {
  /// What the sides are copies of.
  std::vector<fs::path> originals;
  PerSide<fs::path> roots;
  /// From a root to the folder that commands run in.
  fs::path prefix;
  /// The real paths that both sides use on purpose.
  std::vector<fs::path> shared;

  /// The path from the top of the original that it lies in; none elsewhere, or in a shared path.
  [[nodiscard]] std::optional<fs::path> place_in_original(const fs::path& path) const;
};

class Redirections {
 public:
  /// Finds those of the inherited variables, with the `declared` ones laid over them, that need it.
  void add(const Checkouts& checkouts, const Variables& declared);

  /// Also redirects each that names a folder of the user's, as a CI system's workspace does, though
  /// the sides lack what git ignores there.
  void add_all_folders(const Checkouts& checkouts);

  /// What a command gets on top of the inherited variables: the declared ones with their
  /// `placeholders` filled, and each that is redirected.
  [[nodiscard]] Environment environment(const Variables& declared,
                                        const Variables& placeholders) const;

  /// Names the variables; empty when there is none.
  [[nodiscard]] std::string note() const;
  /// For the key of a build.
  [[nodiscard]] std::string fingerprint() const;

 private:
  /// From a name and its value to a value with `{dir}`.
  std::map<std::pair<std::string, std::string>, std::string> values_;
};

}  // namespace benchpair
