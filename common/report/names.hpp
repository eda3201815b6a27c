#pragma once

// The long names of a large suite. All that these return is untrusted.

#include "common/support/text.hpp"

namespace benchpair::report {

/// What all begin with, up to a separator. Empty if that is too little to be worth saying apart.
[[nodiscard]] std::string shared_prefix(const Strings& names);
/// Its package, file, class or family.
[[nodiscard]] std::string group_of(std::string_view name);
/// At most `limit` bytes. The cut is early, as the end has a benchmark's parameters.
[[nodiscard]] std::string shortened(std::string_view name, std::size_t limit);

}  // namespace benchpair::report
