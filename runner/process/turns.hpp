#pragma once

#include <array>
#include <cstddef>

namespace benchpair::process {

/// One side's part in one round of lockstep.
struct Turns {
  /// From its first turn until it answered or ended, as its own stopwatch would read.
  double elapsed_ms = 0;
  /// The part of its turns in which it ran or waited. The rest went to neighbours, and to us.
  double own_ms = 0;
  /// An estimate: the stretches at whose end none of its threads could run.
  double waited_ms = 0;
  /// Its first stretches on the CPU, with times since the first began.
  struct Stretch {
    float began_ms, ended_ms, own_ms;
  };
  std::array<Stretch, 32> early{};
  std::size_t stretches = 0;

  void add(double began_ms, double ended_ms, double its_own_ms);
  /// What turns a time on its stopwatch into a real one. If the program says that it timed more
  /// than has elapsed, it used no stopwatch.
  [[nodiscard]] double share(double timed_ms = 0) const {
    return elapsed_ms > 0 && timed_ms <= 1.1 * elapsed_ms ? own_ms / elapsed_ms : 1;
  }
  /// The same for a time that ended with its answer. The untimed work before that has seldom had
  /// the average share, which would favour the side that begins by half a turn.
  [[nodiscard]] double share_of_last(double timed_ms) const;
};

}  // namespace benchpair::process
