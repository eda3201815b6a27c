/* `small` takes a tenth of the time, times the argument. */
#include <stdlib.h>

static volatile unsigned long sink;

__attribute__((noinline)) static void hot(long steps) {
  for (long i = 0; i < steps; ++i) sink = sink * 31 + 7;
}

__attribute__((noinline)) static void small(long steps) {
  for (long i = 0; i < steps; ++i) sink = sink * 33 + 5;
}

int main(int count, char** words) {
  const long factor = atol(words[count - 1]);
  for (int round = 0; round < 20; ++round) {
    hot(900000);
    small(100000 * factor);
  }
  return 0;
}
