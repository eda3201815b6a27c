#pragma once

#include "runner/frameworks/framework.hpp"
#include "runner/frameworks/plugin.hpp"

namespace benchpair::frameworks {

/// For a harness whose script in scripts/ has the measure's name. The command is left as it is, so
/// it may be any package manager's way to start Node.
class NodeDriver : public PluginDriver {
 public:
  using PluginDriver::PluginDriver;

  Listing list(Command command) override {
    const std::string harness = replace_all(context().launcher.spec().traits().name, ".", "_");
    process::prepend_to(
        command, "NODE_OPTIONS",
        fmt::format("--import \"{}/benchpair_{}.mjs\"", context().scratch.string(), harness), ' ');
    command.environment["BENCHPAIR_ROOT"] = fs::weakly_canonical(command.directory);
    Listing listing = list_through(std::move(command), " > ");
    // Each file has a process of its own, so none is another's context.
    std::map<std::string, std::size_t> processes;
    for (auto& call : listing.calls)
      call.process = processes.try_emplace(call.file, processes.size()).first->second;
    return listing;
  }
};

[[nodiscard]] inline Framework under_node(Measure measure, std::string_view marks) {
  return {.measure = measure,
          .files = {"*.js|*.mjs|*.cjs|*.ts|*.mts|*.cts", marks},
          .drive = drive<NodeDriver>,
          .manner = {.reading_ms = 80,
                     .own_run_ms = 400,
                     .first_series_ms = 600,
                     .has_jit = true,
                     .shares_processes = true},
          .lists_by_running = true};
}

}  // namespace benchpair::frameworks
