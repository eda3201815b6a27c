#pragma once

#include <string>

namespace benchpair::report {

/// Where a report puts a note. Only what a reader can act on is in view.
enum class Shown {
  kAlways,
  /// In view if noise kept a verdict back, and otherwise in the details.
  kWithNoise,
  kInDetails
};

/// A remark in our own words, followed by text that came from a user or an artifact. They are kept
/// apart so that each report format can make the second part inert.
struct Note {
  std::string text;
  std::string untrusted;
  Shown shown = Shown::kAlways;
};

/// Untrusted.
[[nodiscard]] inline std::string plain(const Note& note) {
  return note.text + (note.text.empty() || note.untrusted.empty() ? "" : " ") + note.untrusted;
}

}  // namespace benchpair::report
