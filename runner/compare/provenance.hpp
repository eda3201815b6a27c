#pragma once

#include "runner/checkout/workspace.hpp"

namespace benchpair {

/// The revisions, the CI run and the machine. Throws InputError for a malformed variable.
[[nodiscard]] Provenance describe_run(const Sources& sources);

/// What could make a reader doubt the numbers. To be called once none of our own processes runs.
void add_remarks_on_provenance(Artifact& artifact);

/// The versions of the known interpreters that start the side's commands.
[[nodiscard]] std::string interpreters_of(const Suite& suite, const Folders& folders, Side side);

/// The baseline to measure: `asked`, unless that is the base which a CI event names for a test
/// merge. Such a name can lag behind the merge's first parent, which is the true baseline.
[[nodiscard]] std::string true_baseline(const Source& head, const std::string& asked);

/// In UTC, with the codes of strftime.
[[nodiscard]] std::string time_now_as(const char* format);

}  // namespace benchpair
