#pragma once

#include "common/judge/result.hpp"
#include "runner/measures/process_sampler.hpp"
#include "runner/sampling/ledger.hpp"

namespace benchpair {

/// After a scenario's timed pairs: counts what its gates select, until each has its verdict or the
/// budget is spent once more. Whatever goes wrong is the scenario's failure.
void count_heap(ProcessSampler& sampler, Scenario& record, Ledger& ledger);

/// After its profiles of time: takes the stacks of each figure that regressed, and of any that rose
/// with one of those times.
void explain_heap(Explain when, const ScenarioResult& result, ProcessSampler& sampler,
                  Scenario& record, Ledger& ledger);

}  // namespace benchpair
