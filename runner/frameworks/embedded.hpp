#pragma once

#include <string_view>

namespace benchpair::embedded {

/// The text of benchpair_pytest.py.
[[nodiscard]] std::string_view pytest_plugin();

}  // namespace benchpair::embedded
