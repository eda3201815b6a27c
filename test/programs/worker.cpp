// A worker whose argument chooses its implementation: linear, quadratic or wrong.

#include <benchpair/worker.hpp>

#include <string_view>

namespace {

constexpr std::size_t kLargestSize = 1024;

std::size_t spin(std::size_t steps) {
  std::size_t state = 1;
  for (std::size_t i = 0; i < steps; ++i) benchpair::worker::keep(state = state * 31 + i);
  return state;
}

}  // namespace

int main(int count, char** words) {
  const std::string_view mode = count > 1 ? words[1] : "linear";
  benchpair::worker::Worker worker;
  const auto run = [=](std::size_t size) {
    spin(size * (mode == "quadratic" ? size : kLargestSize));
    return size + (mode == "wrong" ? 1 : 0);
  };
  worker.add(
      "work", [](std::size_t size) { return size; }, run,
      [](std::size_t result) { return result; });
  worker.transform([](const std::string& text) {
    if (text == "bad") throw std::invalid_argument("not this one");
    return text + '!';
  });
  std::puts("what a worker prints is not a reply");
  return worker.serve();
}
