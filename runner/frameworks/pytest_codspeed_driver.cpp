#include "runner/frameworks/pytest.hpp"

namespace benchpair::frameworks {

Framework pytest_codspeed_framework() {
  return under_pytest(Measure::kPytestCodspeed);
}

}  // namespace benchpair::frameworks
