#include "runner/sampling/sampler.hpp"

#include "common/checks/correctness.hpp"
#include "common/report/findings.hpp"

namespace benchpair {

void require_same_results(const Scenario& record, Batch batch) {
  for (const Pair* pair : batch) {
    if (const auto finding = check_results(record, *pair))
      throw RunError("{}", plain(report::words_for(*finding)));
  }
}

}  // namespace benchpair
