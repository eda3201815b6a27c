#pragma once

#include "common/judge/result.hpp"
#include "runner/measures/process_sampler.hpp"
#include "runner/sampling/ledger.hpp"

namespace benchpair {

/// Adds profiles to a scenario that has its verdict, if its `explain` asks for any. Whatever goes
/// wrong is a note.
void add_profiles(Explain when, const ScenarioResult& result, ProcessSampler& sampler,
                  Scenario& record, Ledger& ledger);

}  // namespace benchpair
