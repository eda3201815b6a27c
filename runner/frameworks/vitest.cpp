#include "common/artifact/limits.hpp"
#include "runner/frameworks/embedded.hpp"
#include "runner/frameworks/framework.hpp"
#include "runner/frameworks/plugin.hpp"

namespace benchpair::frameworks {
namespace {

class VitestDriver : public PluginDriver {
 public:
  using PluginDriver::PluginDriver;

  /// The command is left as it is, so it may be any package manager's way to start vitest.
  Listing list(Command command) override {
    const fs::path plugin = context().scratch / "benchpair_vitest.mjs";
    write_file(plugin, embedded::vitest_plugin());
    write_file(context().scratch / "benchpair_reach.mjs", embedded::vitest_reach());
    process::prepend_to(command, "NODE_OPTIONS", fmt::format("--import \"{}\"", plugin.string()),
                        ' ');
    command.environment["BENCHPAIR_RESULTS"] = context().results();
    Listing listing = list_through(std::move(command), " > ");
    // Each file has a worker of its own, so none is another's context.
    std::map<std::string, std::size_t> workers;
    for (auto& call : listing.calls)
      call.process = workers.try_emplace(call.file, workers.size()).first->second;
    return listing;
  }

  [[nodiscard]] formats::Results read(const std::string& /*output*/,
                                      const Step& /*last*/) const override {
    formats::Results results("vitest");
    for (const auto& line : split(read_file(context().results()), "\n")) {
      const json::Document document(line, "the plugin's results");
      const json::Node result = document.root();
      const std::string name = result["name"].text();
      if (result.has("error")) {
        results.fail(name, result["error"].text());
        continue;
      }
      const auto readings = result["ms"].items();
      for (const auto& reading : readings)
        results.add(name, {"time", "ms"}, read_reading(reading),
                    result["calls"].number() / static_cast<double>(readings.size()));
      results.note_wall_time(name, read_reading(result["wallMs"]));
    }
    return results;
  }
};

}  // namespace

std::unique_ptr<Driver> drive_vitest(Context context) {
  return std::make_unique<VitestDriver>(std::move(context));
}

}  // namespace benchpair::frameworks
