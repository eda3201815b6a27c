#include <algorithm>

#include "runner/frameworks/framework.hpp"
#include "runner/frameworks/plugin.hpp"

namespace benchpair::frameworks {
namespace {

class AsvDriver : public PluginDriver {
 public:
  using PluginDriver::PluginDriver;

  /// Our script takes the place of asv, in the Python that asv would have run in.
  Listing list(Command command) override {
    Strings& words = command.words;
    const auto tool =
        std::ranges::find(words, "asv", [](const fs::path& word) { return word.filename(); });
    if (tool == words.end())
      throw SideFailure(context().side, "has a command that is not like `python -m asv run`");
    const std::string script = context().scratch / "benchpair_asv.py";
    if (tool != words.begin() && tool[-1] == "-m") {
      *words.erase(tool - 1) = script;
    } else {
      words.insert(tool, fs::path(std::exchange(*tool, script)).replace_filename("python3"));
    }
    Listing listing = list_through(std::move(command), "\n");
    // Each runs in a fork of its own.
    for (std::size_t i = 0; i < listing.calls.size(); ++i) listing.calls[i].process = i;
    return listing;
  }
};

}  // namespace

Framework asv_framework() {
  return {.measure = Measure::kAsv,
          .files = {.names = "*.py",
                    .marks = "def time_|def timeraw_",
                    .finds_its_files = true,
                    .needs_a_place = true},
          .drive = drive<AsvDriver>,
          .manner = {.shares_processes = true},
          .lists_by_running = true};
}

}  // namespace benchpair::frameworks
