#include <benchmark/benchmark.h>

#include <cstdlib>
#include <list>

[[gnu::noinline]] void load(int count) {
  std::list<long> cells(static_cast<std::size_t>(count));
  benchmark::DoNotOptimize(cells);
}

[[gnu::noinline]] void parse_row() {
  static const int extra = std::atoi(std::getenv("EXTRA"));
  std::list<long> cells(static_cast<std::size_t>(extra));
  benchmark::DoNotOptimize(cells);
}

void Rows(benchmark::State& state) {
  load(5000);
  for (auto _ : state) {
    load(10);
    parse_row();
  }
}
BENCHMARK(Rows);

void Paused(benchmark::State& state) {
  for (auto _ : state) {
    state.PauseTiming();
    load(7);
    state.ResumeTiming();
    load(3);
  }
}
BENCHMARK(Paused);

void Threaded(benchmark::State& state) {
  for (auto _ : state) load(5);
}
BENCHMARK(Threaded)->Threads(2);
