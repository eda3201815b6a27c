#pragma once

#include "common/judge/result.hpp"

namespace benchpair::html {

/// Every change that decides, with its interval and threshold, on one axis.
[[nodiscard]] std::string forest(const Analysis& analysis);

/// The verdict as a coloured word after a shape of its own.
[[nodiscard]] std::string badge(Verdict verdict);

}  // namespace benchpair::html
