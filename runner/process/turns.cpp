#include "runner/process/turns.hpp"

#include <algorithm>
#include <span>

namespace benchpair::process {

void Turns::add(double began_ms, double ended_ms, double its_own_ms) {
  elapsed_ms = ended_ms;
  own_ms += its_own_ms;
  if (stretches < early.size())
    early[stretches] = {static_cast<float>(began_ms), static_cast<float>(ended_ms),
                        static_cast<float>(its_own_ms)};
  ++stretches;
}

double Turns::share_of_last(double timed_ms) const {
  const double untimed_ms = elapsed_ms - timed_ms;
  const std::span known(early.data(), std::min(stretches, early.size()));
  if (known.empty() || timed_ms <= 0 || untimed_ms <= 0 || untimed_ms > known.back().ended_ms)
    return share(timed_ms);
  double timed_own_ms = own_ms;
  for (const auto& [began, ended, own] : known) {
    if (began < untimed_ms)
      timed_own_ms -= ended <= untimed_ms ? own : own * (untimed_ms - began) / (ended - began);
  }
  return timed_own_ms > 0 ? std::min(timed_own_ms / timed_ms, 1.0) : share(timed_ms);
}

}  // namespace benchpair::process
