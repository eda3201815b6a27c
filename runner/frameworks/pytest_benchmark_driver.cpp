#include "runner/frameworks/pytest.hpp"

namespace benchpair::frameworks {

Framework pytest_benchmark_framework() {
  return under_pytest(Measure::kPytestBenchmark);
}

}  // namespace benchpair::frameworks
