#include "runner/sampling/collector.hpp"

#include <algorithm>

#include "common/artifact/gates.hpp"
#include "common/checks/correctness.hpp"
#include "common/protocols/blocks.hpp"
#include "common/protocols/spot_check.hpp"
#include "common/support/log.hpp"

namespace benchpair {

Collector::Collector(Scenario& record, Sampler& sampler, Ledger& ledger)
    : record_(record), sampler_(sampler), ledger_(ledger) {
  const double began = sampler.now();
  sampler.start(record);
  seconds_ = record.setup_seconds += sampler.now() - began;
  // Each part will have a metric at least.
  try {
    Ledger(ledger).admit(std::max(record.metrics.size(), record.parts.size()), 0, 0);
  } catch (const RunError&) {
    record.metrics.clear();
    record.parts.clear();
    throw;
  }
  ledger.admit(known_metrics_ = record.metrics.size(), 0, 0);
  for (auto& part : parts_of(record)) {
    all_.push_back(&tracks_.emplace_back(Track{tracks_.size(), std::move(part)}));
    update(tracks_.back());
  }
}

std::vector<Tracks> Collector::batches_of(const Tracks& tracks) const {
  std::map<std::size_t, Tracks> batches;
  for (Track* track : tracks) {
    const std::size_t pairing = track->choice.lockstep ? 0 : 1;
    batches[sampler_.shares_processes() ? pairing : track->index].push_back(track);
  }
  std::vector<Tracks> listed;
  for (auto& [key, batch] : batches) listed.push_back(std::move(batch));
  return listed;
}

void Collector::update(Track& track) {
  const bool was_lockstep = track.choice.lockstep;
  track.choice = choose_pairing(track.part);
  if (was_lockstep && !track.choice.lockstep) track.attempts = track.accepted = 0;
}

void Collector::admit(const Tracks& batch, std::span<Pair* const> pairs) {
  const std::size_t known = known_metrics_;
  for (; known_metrics_ < record_.metrics.size(); ++known_metrics_)
    tracks_.at(record_.metrics[known_metrics_].part).part.metrics.push_back(known_metrics_);
  std::size_t cells = 0;
  std::size_t numbers = 0;
  for (std::size_t i = 0; i < batch.size(); ++i) {
    const Part& part = batch[i]->part;
    const std::size_t own = part.metrics.size() * (part.pairs.size() + part.spots.size());
    cells += own - std::exchange(batch[i]->cells, own);
    numbers += count_numbers(*pairs[i]);
  }
  try {
    ledger_.admit(known_metrics_ - known, cells, numbers);
  } catch (const RunError&) {
    record_.pairs.resize(record_.pairs.size() - pairs.size());
    record_.metrics.resize(known);
    throw;
  }
}

void Collector::take(const Tracks& batch, const Pair& planned) {
  std::vector<Pair*> pairs;
  for (Track* track : batch) {
    pairs.push_back(&record_.pairs.emplace_back(planned));
    pairs.back()->part = track->index;
    track->part.add(*pairs.back());
  }
  const double began = sampler_.now();
  Rejection rejection = Rejection::kNone;
  try {
    sampler_.sample(record_, pairs);
    require_same_results(record_, pairs);
  } catch (const RunError& error) {
    if (!planned.lockstep) throw;
    const auto has_survived = [&](const Track* track) {
      return has_survived_lockstep(record_, track->index);
    };
    const bool is_forced = record_.decision.pairing == Pairing::kLockstep;
    if (is_forced || std::ranges::any_of(batch, has_survived)) {
      throw RunError(
          "in lockstep, where the sides may clash over a port, lock or file (try --pairing {}), {}",
          is_forced ? "auto" : "consecutive", error.what());
    }
    log::info(fmt::format("turning to consecutive pairs: in lockstep, {}", error.what()));
    rejection = Rejection::kClash;
  }
  const double seconds = sampler_.now() - began;
  seconds_ += seconds;
  admit(batch, pairs);

  for (std::size_t i = 0; i < batch.size(); ++i) {
    Pair& pair = *pairs[i];
    pair.seconds = seconds / static_cast<double>(batch.size());
    const bool is_measured = pair.phase == Phase::kMeasure;
    pair.rejected = is_measured && drifted(pair, record_.decision) ? Rejection::kDrift : rejection;
    for (const Side side : kSides) {
      // Only the checks of lockstep read them.
      if (pair.samples[side] && !pair.lockstep && pair.phase != Phase::kPilot)
        pair.samples[side]->spans.clear();
    }
    Track& track = *batch[i];
    track.pair_seconds = seconds;
    track.attempts += is_measured ? 1 : 0;
    track.accepted += is_measured && pair.rejected == Rejection::kNone ? 1 : 0;
    if (track.choice.lockstep || pair.phase == Phase::kPilot) update(track);
  }
  ledger_.save_if_due();
}

void Collector::warm_up(const Tracks& tracks) {
  // A round of the pilot is a consecutive pair and then a lockstep one, which makes a clash tell
  // itself.
  std::map<std::tuple<Phase, std::size_t, std::size_t>, Tracks> batches;
  for (Track* track : tracks) {
    batches[{track->choice.needs_pilot ? Phase::kPilot : Phase::kWarmUp, track->part.pairs.size(),
             sampler_.shares_processes() ? 0 : track->index}]
        .push_back(track);
  }
  for (const auto& [kind, batch] : batches) {
    const auto [phase, done, index] = kind;
    const bool is_pilot = phase == Phase::kPilot;
    take(batch, {.phase = phase,
                 .first = first_at(is_pilot ? done / 2 : done),
                 .lockstep = is_pilot && done % 2 == 1});
  }
}

void Collector::measure(const Tracks& batch, Side first, int trial) {
  take(batch, {.first = first, .lockstep = batch.front()->choice.lockstep, .trial = trial});
}

Tracks Collector::spot_check(const Tracks& tracks) {
  const auto those_at = [&](Spot spot, const Tracks& some) {
    return those(some, [&](const Track& track) { return read_spot_check(track.part) == spot; });
  };
  for (Tracks due = tracks; !(due = those_at(Spot::kGoesOn, due)).empty();) {
    for (const auto& batch : batches_of(due)) {
      const Track& first = *batch.front();
      const bool has_clashed =
          std::ranges::count(first.part.spots, Rejection::kClash, &Pair::rejected) > 0;
      take(batch,
           {.phase = Phase::kSpot,
            .first = first_at(first.part.spots.size() + first.index),
            .lockstep = (first.choice.lockstep || first.choice.needs_pilot) && !has_clashed});
    }
  }
  return those_at(Spot::kLooksWorse, tracks);
}

Tracks Collector::prepare(const Tracks& tracks, double seconds) {
  std::vector<std::size_t> parts;
  for (const Track* track : tracks) {
    if (!is_prepared(*track)) parts.push_back(track->index);
  }
  if (parts.empty()) return tracks;
  const double began = sampler_.now();
  sampler_.prepare(parts, seconds);
  const double taken = sampler_.now() - began;
  record_.setup_seconds += taken;
  seconds_ += taken;
  for (const std::size_t part : parts) {
    const std::string& name = record_.parts[part];
    if (sampler_.is_prepared(part) && is_out_of_time(record_, part))
      record_.benchmarks.named(name).presence = Presence::kBoth;
  }
  return those(tracks, [&](const Track& track) { return is_prepared(track); });
}

void Collector::leave_out(const Tracks& tracks) {
  for (const Track* track : tracks)
    record_.benchmarks.named(record_.parts[track->index]).presence = Presence::kOutOfTime;
}

void Collector::audit(const Tracks& batch) {
  const Side first = first_at(batch.front()->audits + batch.front()->index);
  for (Track* track : batch) ++track->audits;
  take(batch, {.phase = Phase::kAudit, .first = first});
}

}  // namespace benchpair
