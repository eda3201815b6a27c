#pragma once

#include <vector>

namespace benchpair::process {

/// The CPUs that this program was allowed when it started, in rising order.
[[nodiscard]] const std::vector<int>& allowed_cpus();

/// Restricts the calling thread, and the children that it starts from now on.
void pin_to(const std::vector<int>& cpus);

}  // namespace benchpair::process
