#pragma once

#include "publisher/judgement.hpp"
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
[[nodiscard]] std::string comment_body(const Judgement& judgement, const Revisions& revisions,
                                       const Origin& origin);

/// Whether a reviewer would learn nothing from the comment: nothing changed by more than its
/// threshold, either way, and nothing is in doubt.
[[nodiscard]] bool is_quiet(const Judgement& judgement, const Revisions& revisions);

[[nodiscard]] std::string no_result_body(const std::string& head, const Origin& origin);

}  // namespace benchpair
