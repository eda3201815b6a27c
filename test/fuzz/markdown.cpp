// Any bytes stay inside one code span in one table cell.

#include <cstdlib>

#include "test/unit/inert_property.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  if (!benchpair::test::stays_in_its_cell({bytes, size})) std::abort();
  return 0;
}
