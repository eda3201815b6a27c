#pragma once

// A round is one pair in each code layout. Each side's mean over a round makes one pair of another
// scenario, which any protocol samples and judges as it would a plain one. So the estimate is the
// ratio of the means over the layouts, and the interval is as valid as the protocol's.

#include "common/protocols/part.hpp"

namespace benchpair {

class Rounds {
 public:
  /// For those of the scenario's parts, in rising order; without any, for all.
  Rounds(const Scenario& raw, std::size_t layouts, std::vector<std::size_t> parts = {})
      : raw_(&raw), layouts_(layouts), parts_(std::move(parts)) {}

  /// Gives `view` what the raw scenario has declared so far: all but its pairs.
  void declare(Scenario& view);
  /// Fills in a round's samples.
  void fold(const Series& pairs, Pair& round) const;
  /// The scenario of all rounds. A part's end at the first that is not as it should be.
  [[nodiscard]] Scenario view();
  /// Makes a measurement of the view speak of the raw scenario's metrics, parts and pairs.
  void translate(Measurement& measurement) const;

  [[nodiscard]] std::size_t layouts() const { return layouts_; }
  [[nodiscard]] std::size_t raw_part(std::size_t index) const {
    return parts_.empty() ? index : parts_.at(index);
  }

 private:
  [[nodiscard]] Sample mean_of(const std::vector<const Sample*>& samples, std::size_t part) const;
  [[nodiscard]] bool is_round(const Series& pairs) const;

  const Scenario* raw_;
  std::size_t layouts_;
  std::vector<std::size_t> parts_;
  /// How many of the raw metrics have been looked at.
  std::size_t declared_ = 0;
  /// The raw index of each of the view's metrics.
  std::vector<std::size_t> metrics_;
  /// The view's metrics, by their part in it.
  std::map<std::size_t, std::vector<std::size_t>> metrics_by_part_;
};

}  // namespace benchpair
