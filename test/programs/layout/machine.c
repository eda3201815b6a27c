/* A bytecode loop whose speed depends on where it lies. The benchmark puts unused code at the mark. */

/* UNUSED */

__attribute__((noinline)) unsigned long execute(const unsigned char* code, long length) {
  unsigned long top = 3, below = 5;
  for (long at = 0; at < length; ++at) {
    switch (code[at]) {
      case 0: top += below; break;
      case 1: below ^= top; break;
      case 2: top -= at; break;
      case 3: below += 9; break;
      case 4: top >>= 1; break;
      case 5: top ^= 77; break;
    }
  }
  return top ^ below;
}

int main(void) {
  static unsigned char code[30000];
  unsigned long sum = 0;
  for (int i = 0; i < 30000; ++i) code[i] = i % 6;
  for (int round = 0; round < 5 * PERCENT; ++round) {
    code[0] = round % 6;
    sum += execute(code, 30000);
  }
  return sum == 1;
}
