#include "runner/sampling/collector.hpp"

#include "common/analysis/analyze.hpp"
#include "common/analysis/blocks.hpp"
#include "common/support/log.hpp"

namespace benchpair {
namespace {

Side alternating(std::size_t index) {
  return index % 2 == 0 ? Side::kBase : Side::kHead;
}

}  // namespace

void Collector::take(Pair planned) {
  Pair& pair = record_.pairs.emplace_back(std::move(planned));
  const double began = sampler_.now();
  try {
    sampler_.sample(record_, pair);
    if (const std::string mismatch = checksum_mismatch(record_, pair); !mismatch.empty())
      throw RunError("{}", mismatch);
  } catch (const RunError& error) {
    if (!pair.lockstep) throw;
    if (record_.decision.pairing == Pairing::kLockstep) {
      throw RunError(
          "in lockstep, where the sides may clash over a port, lock or file (try --pairing auto), "
          "{}",
          error.what());
    }
    log::info(fmt::format("turning to consecutive pairs: in lockstep, {}", error.what()));
    pair.rejected = Rejection::kClash;
  }
  pair.seconds = sampler_.now() - began;
  seconds_ += pair.seconds;
}

void Collector::warm_up(std::size_t pairs) {
  sampler_.start(record_);
  // Each round is a consecutive pair and then a lockstep one, which makes a clash tell itself.
  for (std::size_t i = 0; (choice_ = choose_pairing(record_)).needs_pilot; ++i) {
    take({.phase = Phase::kPilot, .first = alternating(i / 2), .lockstep = i % 2 == 1});
  }
  if (choice_.lockstep) lockstep_view_ = gated_on_cpu(record_);
  while (record_.pairs.size() < pairs)
    take({.phase = Phase::kWarmUp, .first = alternating(record_.pairs.size())});
}

bool Collector::reconsider() {
  if (!choice_.lockstep) return true;
  choice_ = choose_pairing(record_);
  if (!choice_.lockstep) attempts_ = accepted_ = 0;
  return choice_.lockstep;
}

void Collector::take_audit_pair() {
  take({.phase = Phase::kAudit, .first = alternating(audits_++)});
}

void Collector::measure(Side first, int trial) {
  if (choice_.needs_audit) {
    take_audit_pair();
    if (!reconsider()) return;
  }
  take({.first = first, .lockstep = choice_.lockstep, .trial = trial});
  Pair& pair = record_.pairs.back();
  ++attempts_;
  if (drifted(pair, record_.decision)) {
    pair.rejected = Rejection::kDrift;
  } else {
    ++accepted_;
  }
  reconsider();
}

bool Collector::settle() {
  while (choice_.needs_audit || choice_.in_doubt) {
    take_audit_pair();
    if (!reconsider()) return false;
  }
  return true;
}

}  // namespace benchpair
