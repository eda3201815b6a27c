#include "runner/frameworks/embedded.hpp"
#include "runner/frameworks/framework.hpp"

namespace benchpair::frameworks {

Listing list_pytest(const Context& context, Command command) {
  write_file(context.scratch / "benchpair_pytest.py", embedded::pytest_plugin());
  process::prepend_to(command, "PYTHONPATH", context.scratch, ':');
  add_default(command, {"--benchmark-max-time=0.025"});
  add_default(command, {"--benchmark-min-rounds=1"});
  command = with(command, {"-p", "benchpair_pytest", "--benchmark-json=" + context.results()});
  return list_through_plugin(context, command);
}

}  // namespace benchpair::frameworks
