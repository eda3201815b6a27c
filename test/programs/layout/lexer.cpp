// A scanner whose speed depends on where it lies. The benchmark puts unused code at the mark.

#include <string>

/* UNUSED */

[[gnu::noinline]] long count_tokens(const std::string& text) {
  long tokens = 0;
  long depth = 0;
  for (const char next : text) {
    switch (next) {
      case '(':
        ++depth;
        break;
      case ')':
        tokens += depth--;
        break;
      case '*':
        tokens *= 3;
        break;
      case '+':
        tokens += 5;
        break;
      case ',':
        tokens ^= depth;
        break;
      case '-':
        tokens >>= 1;
        break;
      default:
        break;
    }
  }
  return tokens;
}

int main() {
  std::string text;
  while (text.size() < 30000) text += "(+*,-)";
  long sum = 0;
  for (int round = 0; round < 5 * PERCENT; ++round) {
    text[1] = "+*"[round % 2];
    sum += count_tokens(text);
  }
  return sum == 1 ? 1 : 0;
}
