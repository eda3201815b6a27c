#pragma once

#include "publisher/dossier.hpp"
#include "publisher/verify.hpp"

namespace benchpair {

/// The run that a comment is about. Either part may be empty.
struct Origin {
  /// Our own text.
  std::string url;
  /// Untrusted.
  std::string workflow;
};

/// The comment's Markdown, short enough for GitHub with a marker line before it.
[[nodiscard]] std::string comment_body(const Dossier& dossier, const Analysis& whole,
                                       const Revisions& revisions, const Origin& origin);

[[nodiscard]] std::string no_result_body(const std::string& head, const Origin& origin);

}  // namespace benchpair
