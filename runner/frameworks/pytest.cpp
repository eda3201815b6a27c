#include "runner/frameworks/embedded.hpp"
#include "runner/frameworks/framework.hpp"

namespace benchpair::frameworks {

Listing list_pytest(const Context& context, Command command) {
  write_file(context.scratch / "benchpair_pytest.py", embedded::pytest_plugin());
  process::prepend_to(command, "PYTHONPATH", context.scratch, ':');
  add_default(command, {"--benchmark-max-time=0.025"});
  add_default(command, {"--benchmark-min-rounds=1"});
  command = with(command, {"-p", "benchpair_pytest", "--benchmark-json=" + context.results()});
  Command once = command;
  const fs::path names = once.environment["BENCHPAIR_LIST"] = context.scratch / "names";
  write_file(names, "");
  context.run(once);
  Listing listing;
  for (const auto& line : split(read_file(names), "\n")) {
    // The count goes in the plan.
    if (line.starts_with('+'))
      listing.calls[line.substr(1)] = {command, [](std::uint64_t) { return Strings{}; }};
    if (line.starts_with('-')) listing.skipped.push_back(line.substr(1));
  }
  return listing;
}

Command pytest_together(const Context& context, Command command, const Plan& plan) {
  std::string lines;
  for (const auto& [name, count] : plan) lines += fmt::format("{} {}\n", count, name);
  write_file(command.environment["BENCHPAIR_PLAN"] = context.scratch / "plan", lines);
  command.environment["BENCHPAIR_PIPES"] = command.talks_in;
  return command;
}

}  // namespace benchpair::frameworks
