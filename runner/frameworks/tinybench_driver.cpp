#include "runner/frameworks/node.hpp"

namespace benchpair::frameworks {

Framework tinybench_framework() {
  return under_node(Measure::kTinybench, R"("tinybench"|'tinybench')");
}

}  // namespace benchpair::frameworks
