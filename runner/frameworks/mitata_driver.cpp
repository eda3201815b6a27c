#include "runner/frameworks/node.hpp"

namespace benchpair::frameworks {

Framework mitata_framework() {
  return under_node(Measure::kMitata, R"("mitata"|'mitata')");
}

}  // namespace benchpair::frameworks
