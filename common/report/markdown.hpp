#pragma once

#include "common/judge/result.hpp"
#include "common/report/note.hpp"

/// GitHub-flavoured Markdown, in which all untrusted text stands in code spans.
namespace benchpair::report {

[[nodiscard]] std::string markdown(const Analysis& analysis);

// The parts from which the publisher builds its comment.

[[nodiscard]] std::string markdown_headline(const Analysis& analysis);
/// The table, the notes, and the folded details. Each keeps its `most_rows` most important rows,
/// and says how many it dropped.
[[nodiscard]] std::string markdown_body(const Analysis& analysis, std::size_t most_rows);
[[nodiscard]] std::string markdown_notes(const std::vector<Note>& notes, std::size_t most_rows);
/// A folded block. The summary must be our own text: code spans do not work in it.
[[nodiscard]] std::string markdown_details(std::string_view summary, std::string_view content);

}  // namespace benchpair::report
