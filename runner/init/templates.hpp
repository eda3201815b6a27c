#pragma once

#include <string_view>

/// The two workflows and GitLab's pipeline, with `{name}` placeholders.
namespace benchpair::embedded {

[[nodiscard]] std::string_view benchmark_workflow();
[[nodiscard]] std::string_view publish_workflow();
[[nodiscard]] std::string_view gitlab_pipeline();

}  // namespace benchpair::embedded
