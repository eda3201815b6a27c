#include "runner/frameworks/embedded.hpp"
#include "runner/frameworks/flags.hpp"
#include "runner/frameworks/framework.hpp"
#include "runner/frameworks/plugin.hpp"

namespace benchpair::frameworks {
namespace {

class PytestDriver : public PluginDriver {
 public:
  using PluginDriver::PluginDriver;

  Listing list(Command command) override {
    write_file(context().scratch / "benchpair_pytest.py", embedded::pytest_plugin());
    write_file(context().scratch / "benchpair_reach.py", embedded::pytest_reach());
    process::prepend_to(command, "PYTHONPATH", context().scratch, ':');
    if (has_flag(command, "--benchmark-max-time")) command.environment["BENCHPAIR_OWN_TIME"] = "1";
    add_default(command, {"--benchmark-min-rounds=2"});
    return list_through(
        with(command, {"-p", "benchpair_pytest", "--benchmark-json=" + context().results()}), "::");
  }
};

}  // namespace

std::unique_ptr<Driver> drive_pytest(Context context) {
  return std::make_unique<PytestDriver>(std::move(context));
}

}  // namespace benchpair::frameworks
