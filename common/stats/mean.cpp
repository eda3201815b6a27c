#include "common/stats/mean.hpp"

#include <algorithm>
#include <cmath>

namespace benchpair::stats {

MeanWithError mean_despite_hiccups(Values values, double centre, double reach,
                                   bool spares_highest) {
  std::ranges::sort(values);
  values.front() = std::max(values.front(), std::min(values[1], centre - reach));
  if (spares_highest)
    values.back() = std::min(values.back(), std::max(values[values.size() - 2], centre + reach));
  const double whole = mean(values);
  for (double& value : values) value = std::clamp(value, centre - reach, centre + reach);
  return {whole, std::sqrt(variance(values) / static_cast<double>(values.size()))};
}

}  // namespace benchpair::stats
