#pragma once

#include <vector>

namespace benchpair {

template <typename Item, typename Holds>
[[nodiscard]] std::vector<Item*> those(std::vector<Item*> items, Holds holds) {
  std::erase_if(items, [&](const Item* item) { return !holds(*item); });
  return items;
}

}  // namespace benchpair
