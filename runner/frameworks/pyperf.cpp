#include <algorithm>
#include <cmath>

#include "runner/frameworks/framework.hpp"

namespace benchpair::frameworks {

/// A script has no filter. But it can run as its own worker process, for one task by its number.
Listing list_pyperf(const Context& context, Command command) {
  add_default(command, {"--warmups=1"}, "-w");
  add_default(command, {"--values=1"}, "-n");
  command = with(command, {"--quiet", "--output=" + context.results()});
  context.run(with(command, {"--worker", "--loops=1"}));
  Listing listing;
  if (!fs::exists(context.results())) return listing;
  const formats::Results once = formats::open_results(context.results());
  for (const auto& observed : once.series()) {
    // A loop may be several calls.
    const double each_loop = observed.calls / static_cast<double>(observed.pooled().size());
    const auto counted = [=](std::uint64_t count) {
      return Strings{
          fmt::format("--loops={:.0f}", std::ceil(static_cast<double>(count) / each_loop))};
    };
    const double calls =
        observed.metric.unit == "ms" ? kReadingMs / std::max(observed.mean(), 1e-6) : 1;
    const Command task =
        with(command, {"--worker", fmt::format("--worker-task={}", listing.calls.size())});
    listing.calls[observed.benchmark] = {
        with(task, counted(static_cast<std::uint64_t>(std::ceil(calls)))), counted};
  }
  return listing;
}

}  // namespace benchpair::frameworks
