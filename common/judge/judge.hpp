#pragma once

#include "common/judge/result.hpp"

namespace benchpair {

/// What people, and not the evidence, have decided.
struct Leniency {
  /// A slight doubt gets the status `success`.
  bool lets_noise_through = true;
  /// A regression or a doubt gives exit code 0.
  bool report_only = false;
  /// A maintainer has accepted what this pull request does to its benchmarks.
  bool is_accepted = false;
};

/// The one place where a verdict, an exit code and a status come from. It reads nothing else.
[[nodiscard]] Analysis judge(Evidence evidence, const Leniency& leniency = {});

}  // namespace benchpair
