#include "runner/bisect_search.hpp"

#include <map>
#include <set>
#include <vector>

namespace benchpair {
namespace {

class Search {
 public:
  Search(std::size_t last, const MeasureStep& measure)
      : measure_(measure), shares_{{0, 0}, {last, 1}} {}

  /// The two neighbouring usable commits between which the slowdown passes `level`.
  Suspects crossing(double level) {
    while (true) {
      auto bad = shares_.begin();
      while (bad->second <= level) ++bad;
      const Suspects bracket{std::prev(bad)->first, bad->first};
      std::vector<std::size_t> untried;
      for (std::size_t commit = bracket.good + 1; commit < bracket.bad; ++commit) {
        if (!broken_.contains(commit)) untried.push_back(commit);
      }
      if (untried.empty()) return bracket;
      const std::size_t middle = untried[untried.size() / 2];
      if (const auto step = measure_(0, middle)) {
        shares_[middle] = step->share;
      } else {
        broken_.insert(middle);
      }
    }
  }

 private:
  const MeasureStep& measure_;
  std::map<std::size_t, double> shares_;
  std::set<std::size_t> broken_;
};

}  // namespace

Suspects search_commits(std::size_t last, const MeasureStep& measure) {
  Search search(last, measure);
  Suspects suspects = search.crossing(0.5);
  const auto step = measure(suspects.good, suspects.bad);
  suspects.is_confirmed = step && step->is_clear && step->share > 0.5;
  if (suspects.is_confirmed) return suspects;
  return {search.crossing(0.15).good, search.crossing(0.85).bad};
}

}  // namespace benchpair
