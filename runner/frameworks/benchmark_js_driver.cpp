#include "runner/frameworks/node.hpp"

namespace benchpair::frameworks {

Framework benchmark_js_framework() {
  return under_node(
      Measure::kBenchmarkJs,
      R"x(require("benchmark")|require('benchmark')|from "benchmark"|from 'benchmark')x");
}

}  // namespace benchpair::frameworks
