#pragma once

#include "common/checks/pairing.hpp"
#include "common/support/those.hpp"
#include "runner/sampling/ledger.hpp"
#include "runner/sampling/sampler.hpp"

namespace benchpair {

/// How far one part has come.
struct Track {
  std::size_t index = 0;
  Part part;
  PairingChoice choice;
  // Under the present pairing.
  std::size_t attempts = 0;
  std::size_t accepted = 0;
  std::size_t audits = 0;
  /// What the processes of its latest pair took, with the parts that shared them.
  double pair_seconds = 0;
  /// Pairs times metrics, as the ledger knows them.
  std::size_t cells = 0;
};

using Tracks = std::vector<Track*>;

/// Adds pairs to one scenario's record, and keeps each part's pairing up to date with them.
class Collector {
 public:
  /// Starts the sampler.
  Collector(Scenario& record, Sampler& sampler, Ledger& ledger);

  [[nodiscard]] const Tracks& tracks() const { return all_; }
  [[nodiscard]] bool shares_processes() const { return sampler_.shares_processes(); }
  /// Those that can be sampled in one go, given that they need the same kind of pair.
  [[nodiscard]] std::vector<Tracks> batches_of(const Tracks& tracks) const;

  /// Adds one pair that enters no estimate to each part: the pilot's next, or else a warm-up.
  void warm_up(const Tracks& tracks);
  /// Adds one measured attempt to each of a batch. A fall-back to consecutive pairs starts a
  /// part's counts afresh.
  void measure(const Tracks& batch, Side first, int trial = 0);
  void audit(const Tracks& batch);
  /// Gives each its spot check, unless it has had that. Returns those that look worse.
  Tracks spot_check(const Tracks& tracks);

  [[nodiscard]] bool is_prepared(const Track& track) const {
    return sampler_.is_prepared(track.index);
  }
  /// Returns those that can be measured after at most that time.
  [[nodiscard]] Tracks prepare(const Tracks& tracks, double seconds);
  /// Notes in the record that the budget has no room for them, until they are prepared.
  void leave_out(const Tracks& tracks);

  [[nodiscard]] const Scenario& record() const { return record_; }
  /// Of the set-up and all pairs so far.
  [[nodiscard]] double seconds() const { return seconds_; }

 private:
  void take(const Tracks& batch, const Pair& planned);
  /// Counts what is new in the record; past a limit, takes it out again and throws RunError.
  void admit(const Tracks& batch, std::span<Pair* const> pairs);
  void update(Track& track);

  Scenario& record_;
  Sampler& sampler_;
  Ledger& ledger_;
  std::deque<Track> tracks_;
  Tracks all_;
  std::size_t known_metrics_ = 0;
  double seconds_ = 0;
};

/// Base first at even places, and head first at odd ones.
[[nodiscard]] constexpr Side first_at(std::size_t place) {
  return place % 2 == 0 ? Side::kBase : Side::kHead;
}

}  // namespace benchpair
