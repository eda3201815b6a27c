// COUNT benchmarks, three by default, of which the second does SLOWDOWN times the work. DEVICE
// adds one with a clock of its own.

#include <benchmark/benchmark.h>

#include <cstdlib>

namespace {

long setting(const char* name, long fallback) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::strtol(value, nullptr, 10) : fallback;
}

void spin(benchmark::State& state) {
  const long steps = 1000 * (state.range(0) == 2 ? setting("SLOWDOWN", 1) : 1);
  while (state.KeepRunning()) {
    auto value = static_cast<unsigned long>(steps);
    for (long i = 0; i < steps; ++i) benchmark::DoNotOptimize(value = value * value + 3);
  }
  state.SetItemsProcessed(state.iterations());
  state.counters["rows"] = {static_cast<double>(state.iterations()), benchmark::Counter::kIsRate};
  state.counters["depth"] = 3;
}

BENCHMARK(spin)->Name("spin<(a, b)>")->DenseRange(1, setting("COUNT", 3));

void on_a_device(benchmark::State& state) {
  while (state.KeepRunning()) {
    for (long i = 0; i < 2'000'000; ++i) benchmark::DoNotOptimize(i);
    state.SetIterationTime(0.001);
  }
}

[[maybe_unused]] const bool kHasDevice =
    setting("DEVICE", 0) > 0 &&
    benchmark::RegisterBenchmark("device", on_a_device)->UseManualTime() != nullptr;

}  // namespace
