#pragma once

// The wording of an explanation, for all report formats.

#include "common/report/rows.hpp"

namespace benchpair::report {

/// The top few, each as: the function, its time on the base and on the head, and its share of the
/// slowdown. `inert` is given each name.
[[nodiscard]] std::vector<Strings> growth_rows(const Explanation& explanation, const Inert& inert);

/// The top few of an explanation of the heap, as "parse allocates 2,000 more times a call"; or, of
/// one of time, what rose with it.
[[nodiscard]] Strings heap_sentences(const Explanation& explanation, const Inert& inert);

/// A long name without its template arguments, which would push the function's own name out of
/// view.
[[nodiscard]] std::string brief_name(const std::string& name);

/// For an explanation without rows.
[[nodiscard]] std::string no_growth(const Explanation& explanation);

}  // namespace benchpair::report
