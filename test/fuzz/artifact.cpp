// Any bytes are either refused, or analyzed and reported without a crash.

#include "common/analysis/analyze.hpp"
#include "common/artifact/serialize.hpp"
#include "common/report/json.hpp"
#include "common/report/markdown.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  using namespace benchpair;
  try {
    const Analysis analysis = judge(examine(read_artifact({bytes, size}, "fuzz"), 0));
    std::ignore = report::markdown(analysis) + report::json(analysis);
  } catch (const InputError&) {
    // A refusal is a right answer.
  }
  return 0;
}
