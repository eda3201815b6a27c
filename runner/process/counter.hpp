#pragma once

#include <sys/types.h>

#include <cstdint>

#include "common/files/descriptor.hpp"

namespace benchpair::process {

/// The processor's count of the user-space instructions of a process and its descendants.
class InstructionCounter {
 public:
  /// Counting begins at the process's next exec.
  explicit InstructionCounter(pid_t pid);

  /// Whether this machine has such a counter and lets us use it.
  [[nodiscard]] static bool is_available();
  /// Zero without a counter.
  [[nodiscard]] std::uint64_t count() const;

 private:
  Descriptor counter_;
};

}  // namespace benchpair::process
