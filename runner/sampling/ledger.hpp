#pragma once

#include <functional>

#include "common/artifact/artifact.hpp"
#include "common/support/clock.hpp"

namespace benchpair {

/// What a whole run has collected. It keeps the artifact within the limits of its readers, and
/// saves it now and then, so that a run that is killed leaves its samples behind.
class Ledger {
 public:
  explicit Ledger(std::function<void()> save = [] {}) : save_(std::move(save)) {}

  /// Throws RunError, and counts nothing, if the artifact would grow past a limit.
  void admit(std::size_t metrics, std::size_t cells, std::size_t numbers);
  void save();
  /// Between scenarios, of which there may be thousands. It takes a tenth of the time at most.
  void save_if_cheap();
  /// Between pairs. Saving takes a fiftieth of the time at most.
  void save_if_due();

 private:
  std::function<void()> save_;
  Clock::time_point saved_;
  double saving_seconds_ = 0;
  std::size_t metrics_ = 0;
  std::size_t cells_ = 0;
  std::size_t numbers_ = 0;
};

/// About how many numbers the artifact spends on it.
[[nodiscard]] std::size_t count_numbers(const Pair& pair);

}  // namespace benchpair
