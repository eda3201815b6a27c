#pragma once

// Which pairing the raw pilot and audit pairs allow. The runner asks as it goes, and the analyzer
// asks again, so the artifact never has to be believed about the choice.

#include "common/protocols/part.hpp"

namespace benchpair {

[[nodiscard]] PairingChoice choose_pairing(const Part& part);
/// The same, once sampling is over. After a fall-back that came too late for `fewest_pairs`, the
/// lockstep pairs are still the best estimate there is.
[[nodiscard]] PairingChoice final_pairing(const Part& part, std::size_t fewest_pairs);

/// What keeps the part's estimates under that pairing from a pass.
[[nodiscard]] Findings check_pairing(const PairingChoice& choice,
                                     std::span<const Estimate> estimates);

}  // namespace benchpair
