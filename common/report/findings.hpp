#pragma once

// The words for what the checks have found.

#include "common/evidence/finding.hpp"
#include "common/report/note.hpp"

namespace benchpair::report {

/// One that is about a single estimate has no untrusted part.
[[nodiscard]] Note words_for(const Finding& finding);
/// Whether the rows that it is about give it as their reason, so that it needs no note.
[[nodiscard]] bool is_told_in_rows(const Finding& finding);

/// To follow "because".
[[nodiscard]] std::string words_for(const Objection& objection);
/// How a part was paired, and why; empty where consecutive pairs were `asked` for.
[[nodiscard]] std::string words_for(const PairingChoice& choice, Pairing asked);

}  // namespace benchpair::report
