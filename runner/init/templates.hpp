#pragma once

#include <string_view>

/// The two workflows, with `{name}` placeholders.
namespace benchpair::embedded {

[[nodiscard]] std::string_view benchmark_workflow();
[[nodiscard]] std::string_view publish_workflow();

}  // namespace benchpair::embedded
