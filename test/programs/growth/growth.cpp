// `small` takes about a tenth of the time, times the argument. It spends that in the standard
// library, on a thread of its own.

#include <algorithm>
#include <map>
#include <string>
#include <thread>
#include <vector>

namespace catalogue {

template <typename Table>
struct Index {
  Table table;
  std::vector<unsigned> numbers = std::vector<unsigned>(2000);
  unsigned state = 1;

  [[gnu::noinline]] void hot() {
    for (int i = 0; i < 12000; ++i)
      table[std::to_string((state = state * 69069 + 1) >> 22U)].resize(4);
  }

  [[gnu::noinline]] void small(int repeats) {
    for (int i = 0; i < repeats; ++i) {
      for (unsigned& number : numbers) number = state = state * 69069 + 1;
      std::sort(numbers.begin(), numbers.end());
    }
  }
};

}  // namespace catalogue

int main(int count, char** words) {
  catalogue::Index<std::map<std::string, std::vector<int>>> index;
  const int factor = std::stoi(words[count - 1]);
  for (int round = 0; round < 20; ++round) index.hot();
  std::thread([&] { index.small(45 * factor); }).join();
}
