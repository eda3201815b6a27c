// In each of these programs, the function that parses a row makes EXTRA allocations, beside others.
#include <stdlib.h>

void* volatile kept;
static int extra;

__attribute__((noinline)) void* xmalloc(size_t size) {
  return kept = malloc(size);
}

__attribute__((noinline)) void load(void) {
  for (int i = 0; i < 10000; ++i) free(xmalloc(100));
}

__attribute__((noinline)) void parse_row(void) {
  for (int i = 0; i < extra; ++i) xmalloc(64);
}

int main(void) {
  extra = atoi(getenv("EXTRA"));
  load();
  parse_row();
  return 0;
}
