#pragma once

#include <string_view>

namespace benchpair::embedded {

/// The text of benchpair_pytest.py.
[[nodiscard]] std::string_view pytest_plugin();
/// The text of benchpair_vitest.mjs.
[[nodiscard]] std::string_view pytest_reach();
std::string_view vitest_plugin();
std::string_view vitest_reach();

}  // namespace benchpair::embedded
