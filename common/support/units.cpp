#include "common/support/units.hpp"

#include <algorithm>
#include <array>

#include "common/support/text.hpp"

namespace benchpair {

std::optional<Unit> known_unit(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, Unit>, 13> kUnits{
      {{" ns nsec nsecs nanos nanosecond nanoseconds ", {"ms", 1e-6}},
       {" us usec usecs µs μs µsec μsec micros microsecond microseconds ", {"ms", 1e-3}},
       {" ms msec msecs millis millisecond milliseconds ", {"ms", 1}},
       {" s sec secs second seconds ", {"ms", 1e3}},
       {" min mins minute minutes ", {"ms", 6e4}},
       {" hr hour hours ", {"ms", 3.6e6}},
       {" b byte bytes ", {"B", 1}},
       {" kb kilobyte kilobytes ", {"B", 1e3}},
       {" mb megabyte megabytes ", {"B", 1e6}},
       {" gb gigabyte gigabytes ", {"B", 1e9}},
       {" kib ", {"B", 0x1p10}},
       {" mib ", {"B", 0x1p20}},
       {" gib ", {"B", 0x1p30}}}};
  const std::string word = ' ' + lowercase(trim(name)) + ' ';
  const auto* found =
      std::ranges::find_if(kUnits, [&](const auto& row) { return contains(row.first, word); });
  return found != kUnits.end() && split(word).size() == 1 ? std::optional(found->second)
                                                          : std::nullopt;
}

}  // namespace benchpair
