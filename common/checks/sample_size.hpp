#pragma once

// Whether there are the samples that the protocol asks for.

#include "common/protocols/series.hpp"

namespace benchpair {

/// Of one part under `sequential`. It has `ended` if its rule or its budget stopped it.
[[nodiscard]] Findings check_series(const Series& series, std::size_t fewest_pairs, bool ended);
/// Under any other protocol.
[[nodiscard]] Findings check_sample_size(const Scenario& scenario, const Series& series,
                                         const Estimates& result);

}  // namespace benchpair
