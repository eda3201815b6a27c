// Twenty Google Benchmarks of ordinary code. With HEAVIER=1, `sort` and `hash_map` of 1,000 do a
// tenth more work. The binary is the same, so its layout is too.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <numeric>
#include <random>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

namespace {

using Numbers = std::vector<unsigned>;

std::size_t sort(const Numbers& numbers) {
  Numbers copy = numbers;
  std::sort(copy.begin(), copy.end());
  return copy.front();
}

template <typename Map>
std::size_t count_keys(const Numbers& numbers) {
  Map counts;
  for (const unsigned number : numbers) ++counts[number % 512];
  return counts.size();
}

std::size_t checksum(const Numbers& numbers) {
  std::size_t hash = 1;
  for (const unsigned number : numbers) hash = (hash ^ number) * 0x100000001B3U;
  return hash;
}

std::size_t print(const Numbers& numbers) {
  std::ostringstream text;
  for (const unsigned number : numbers) text << number << ',';
  return text.str().size();
}

std::size_t concatenate(const Numbers& numbers) {
  std::string text;
  for (const unsigned number : numbers) text += std::to_string(number);
  return text.size();
}

std::size_t logarithms(const Numbers& numbers) {
  double sum = 0;
  for (const unsigned number : numbers) sum += std::log1p(number);
  return static_cast<std::size_t>(sum);
}

std::size_t heap(const Numbers& numbers) {
  Numbers copy = numbers;
  std::make_heap(copy.begin(), copy.end());
  std::sort_heap(copy.begin(), copy.end());
  return copy.back();
}

std::size_t divisors(const Numbers& numbers) {
  std::size_t sum = 0;
  for (const unsigned number : numbers) sum += std::gcd(number, 720720U);
  return sum;
}

std::size_t allocate(const Numbers& numbers) {
  std::vector<Numbers> rows;
  for (const unsigned number : numbers) rows.emplace_back(number % 16 + 1, number);
  return rows.size();
}

void add(const char* name, std::size_t (*kernel)(const Numbers&), bool may_be_heavier = false) {
  const char* heavier = std::getenv("HEAVIER");
  const bool is_heavier = may_be_heavier && heavier != nullptr && *heavier == '1';
  const auto run = [=](benchmark::State& state) {
    Numbers numbers(static_cast<std::size_t>(state.range(0)));
    std::generate(numbers.begin(), numbers.end(), std::minstd_rand());
    const int rounds = is_heavier && numbers.size() == 1000 ? 11 : 10;
    while (state.KeepRunning()) {
      for (int round = 0; round < rounds; ++round) benchmark::DoNotOptimize(kernel(numbers));
    }
  };
  benchmark::RegisterBenchmark(name, run)->Arg(100)->Arg(1000);
}

}  // namespace

int main(int count, char** words) {
  add("sort", sort, true);
  add("hash_map", count_keys<std::unordered_map<unsigned, int>>, true);
  add("tree_map", count_keys<std::map<unsigned, int>>);
  add("checksum", checksum);
  add("print", print);
  add("concatenate", concatenate);
  add("logarithms", logarithms);
  add("heap", heap);
  add("divisors", divisors);
  add("allocate", allocate);
  benchmark::Initialize(&count, words);
  benchmark::RunSpecifiedBenchmarks();
}
