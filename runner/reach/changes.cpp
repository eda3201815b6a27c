#include "runner/reach/changes.hpp"

#include "common/support/inert.hpp"

namespace benchpair::reach {

std::size_t Changes::add(const std::string& name, bool is_function) {
  const auto [known, is_new] = indexes_.try_emplace(name, all_.size());
  if (is_new) all_.push_back({one_line(name), is_function});
  return known->second;
}

Reach Changes::record(const std::vector<std::optional<Touched>>& parts,
                      const Touched& by_any) const {
  // A new compiler changes every function, and nobody reads on after this many.
  constexpr std::size_t kMostFunctions = 1000;
  constexpr std::size_t kMostRepeated = 3;
  Reach reach;
  std::map<std::size_t, std::size_t> places;
  const auto place_of = [&](std::size_t change) {
    const auto [known, is_new] = places.try_emplace(change, reach.changes.size());
    if (is_new) reach.changes.push_back(all_[change]);
    return known->second;
  };
  Touched untold;
  for (std::size_t i = 0; i < all_.size() && untold.size() < kMostFunctions; ++i) {
    if (all_[i].is_function) place_of(*untold.insert(i).first);
  }
  for (const auto& touched : parts) {
    auto& listed = reach.touched.emplace_back();
    if (!touched) continue;
    listed.emplace();
    for (const std::size_t change : *touched) {
      if (untold.erase(change) > 0 || listed->size() < kMostRepeated)
        listed->push_back(place_of(change));
    }
  }
  for (const std::size_t change : untold)
    reach.changes[places.at(change)].is_function = !by_any.contains(change);
  return reach;
}

}  // namespace benchpair::reach
