#pragma once

#include "publisher/judgement.hpp"
#include "publisher/verify.hpp"

namespace benchpair {

/// The comment's Markdown, short enough for GitHub with a marker line before it.
/// `run_url` must be our own text, or empty.
[[nodiscard]] std::string comment_body(const Judgement& judgement, const Revisions& revisions,
                                       const std::string& run_url);

/// Whether a reviewer would learn nothing from the comment: nothing changed by more than its
/// threshold, either way, and nothing is in doubt.
[[nodiscard]] bool is_quiet(const Judgement& judgement, const Revisions& revisions);

[[nodiscard]] std::string no_result_body(const std::string& head, const std::string& run_url);

}  // namespace benchpair
