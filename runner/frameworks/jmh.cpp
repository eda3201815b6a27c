#include "runner/frameworks/framework.hpp"

namespace benchpair::frameworks {

Listing list_jmh(const Context& context, Command command) {
  const Strings lines = split(context.run(with(command, {"-l"})), "\r\n");
  for (const char* setting : {"-f 1", "-wi 3", "-w 300ms", "-i 3", "-r 200ms", "-foe true"})
    add_default(command, split(setting));
  Listing listing;
  bool listed = false;
  for (const auto& line : lines) {
    // A second pattern would add to the user's, so all the others are excluded instead.
    if (listed)
      listing.calls[line].command = with(command, {"-rf", "json", "-rff", context.results(), "-e",
                                                   "^(?!" + escaped(line) + "$).*"});
    listed |= line.starts_with("Benchmarks:");
  }
  return listing;
}

}  // namespace benchpair::frameworks
