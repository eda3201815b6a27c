#include "runner/frameworks/node.hpp"

namespace benchpair::frameworks {

Framework vitest_framework() {
  Framework framework = under_node(Measure::kVitest, "");
  framework.files = {
      .names = "*.bench.*|*.benchmark.*", .has_helpers_in_tests = true, .finds_its_files = true};
  // A process has several readings anyway.
  framework.manner.reading_ms = Manner().reading_ms;
  framework.caches = "vitest-cache/";
  return framework;
}

}  // namespace benchpair::frameworks
