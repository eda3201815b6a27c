#pragma once

#include "common/judge/result.hpp"

namespace benchpair::report {

/// A test case for each scenario: a regression fails, a failure errs, and "cannot tell" is skipped.
[[nodiscard]] std::string junit(const Analysis& analysis);

}  // namespace benchpair::report
