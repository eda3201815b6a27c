#pragma once

#include "common/suite/suite.hpp"
#include "publisher/forges/forge.hpp"

namespace benchpair {

/// Under `kOnChange`, a quiet result gets no new comment, but an existing one is updated.
enum class Commenting { kAlways, kOnChange, kNever };
template <>
struct Names<Commenting> {
  static constexpr std::array kValues{"always", "on-change", "never"};
};

struct Publishing {
  std::string app_author;
  std::optional<Suite> policy;
  Commenting commenting = Commenting::kAlways;
  bool sets_status = false;
  bool noise_passes = true;
  bool dry_run = false;
};

/// Publishes the result of the forge's run. Throws Skip where there is none to publish.
/// Returns whether each status is a success.
[[nodiscard]] bool publish(Forge& forge, const Publishing& options);

}  // namespace benchpair
