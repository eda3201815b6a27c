#pragma once

#include "common/artifact/artifact.hpp"

namespace benchpair {

/// What speaks against lockstep.
struct Objection {
  enum class Kind {
    kObstacle,
    kCoarseClock,
    kClash,
    kNoTimeToTry,
    kTooShort,
    kNearLimit,
    kEscape,
    kWaits,
    kUnequalWaiting,
    kUnrecordedWaiting,
    kInflation,
    kSlowsBoth,
    kReadFasterAtFirst,
    kReadSlowerAtFirst,
    kAuditDiffers
  };

  Kind kind = Kind::kObstacle;
  /// The one that waits.
  Side side = Side::kBase;
  Obstacle obstacle = Obstacle::kNotOneCpu;
  double tick_ms = 0;
  /// The change, as a fraction, in consecutive pairs and in lockstep.
  double alone = 0;
  double together = 0;
};

/// Which pairing one part's pilot and audit allow.
struct PairingChoice {
  bool lockstep = false;
  /// None where nothing speaks against lockstep, or where it was not wanted.
  std::optional<Objection> objection;
  /// The objection came once lockstep had begun. With `lockstep`, its pairs cannot give a pass.
  bool is_contradicted = false;
  /// Another pilot pair may change the choice.
  bool needs_pilot = false;
  /// The lockstep pairs so far call for another audit pair.
  bool needs_audit = false;
  /// The audit and lockstep disagree on the side of the threshold, and it is too short to tell who
  /// is right.
  bool in_doubt = false;
  /// In lockstep: CPU time stands for wall time, which is then read from so many audit pairs.
  bool by_cpu = false;
  std::size_t audits = 0;
};

}  // namespace benchpair
