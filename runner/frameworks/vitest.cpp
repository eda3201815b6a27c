#include "common/artifact/limits.hpp"
#include "runner/frameworks/embedded.hpp"
#include "runner/frameworks/framework.hpp"

namespace benchpair::frameworks {

/// The command is left as it is, so it may be any package manager's way to start vitest.
Listing list_vitest(const Context& context, Command command) {
  const fs::path plugin = context.scratch / "benchpair_vitest.mjs";
  write_file(plugin, embedded::vitest_plugin());
  process::prepend_to(command, "NODE_OPTIONS", fmt::format("--import \"{}\"", plugin.string()),
                      ' ');
  command.environment["BENCHPAIR_RESULTS"] = context.results();
  return list_through_plugin(context, command);
}

formats::Results read_vitest(const Context& context, const std::string& /*output*/) {
  formats::Results results("vitest");
  for (const auto& line : split(read_file(context.results()), "\n")) {
    const json::Document document(line, "the plugin's results");
    const json::Node result = document.root();
    if (result.has("error")) {
      results.fail(result["name"].text(), result["error"].text());
    } else {
      results.add(result["name"].text(), {"time", "ms"}, read_reading(result["ms"]),
                  result["calls"].number());
    }
  }
  return results;
}

}  // namespace benchpair::frameworks
