// The benchpair worker library for C++17 and later. One file, no dependencies. MIT licence.
//
//   int main() {
//     benchpair::worker::Worker worker;
//     worker.add("sort", [](std::size_t size) { return make_input(size); },
//                [](const auto& input) { return sorted(input); },
//                [](const auto& result) { return result.front(); });
//     return worker.serve();
//   }
#pragma once

#include <unistd.h>

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <iomanip>
#include <map>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace benchpair::worker {

/// Makes the optimiser believe that the value, and all memory, is read and may be changed here.
template <typename T>
inline void keep(const T& value) {
  asm volatile("" : : "r"(&value) : "memory");
}

class Worker {
 public:
  /// `input(size)` is untimed, and its result is reused by every call, so `run` must not change
  /// it. `run(input)` is timed. `digest(result)` gives anything printable that must be the same on
  /// both sides.
  template <typename Input, typename Run, typename Digest>
  void add(std::string name, Input input, Run run, Digest digest) {
    workloads_.push_back({std::move(name), [=](std::size_t size) {
                            using Value = const decltype(input(size));
                            const auto value = std::make_shared<Value>(input(size));
                            const auto digest_once = [=] {
                              auto text = plain_stream();
                              text << digest(run(*value));
                              return text.str();
                            };
                            const auto repeat = [=](std::uint64_t repetitions) {
                              for (std::uint64_t i = 0; i < repetitions; ++i) {
                                keep(*value);
                                keep(run(*value));
                              }
                            };
                            return Prepared{digest_once, repeat};
                          }});
  }

  /// For the corpus tools: one input in, one output out. An exception rejects the input.
  void transform(std::function<std::string(const std::string&)> function) {
    transform_ = std::move(function);
  }

  /// Answers bench-run until it is done, and returns the exit code for `main`.
  int serve() {
    constexpr int kRequests = 3;
    constexpr int kReplies = 4;
    if (std::getenv("BENCHPAIR_WORKER") == nullptr) {
      std::fputs("This is a benchpair worker. Run it with: bench-run --measure worker COMMAND\n",
                 stderr);
      return 64;
    }
    std::string request;
    for (char byte = 0; read(kRequests, &byte, 1) == 1;) {
      if (byte != '\n') {
        request += byte;
        continue;
      }
      std::string reply;
      try {
        reply = answer(std::exchange(request, ""));
      } catch (const std::exception& error) {
        reply = "\"error\":" + json(error.what());
      }
      if (dprintf(kReplies, "{%s}\n", reply.c_str()) < 0) return 1;
    }
    return 0;
  }

 private:
  struct Prepared {
    std::function<std::string()> digest;
    std::function<void(std::uint64_t)> repeat;
  };
  struct Workload {
    std::string name;
    std::function<Prepared(std::size_t)> prepare;
  };

  static std::ostringstream plain_stream() {
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text.precision(17);
    return text;
  }

  /// With `ascii`, any bytes make valid JSON.
  static std::string json(const std::string& text, bool ascii = true) {
    auto quoted = plain_stream();
    for (const char next : text) {
      const auto byte = static_cast<unsigned char>(next);
      if (byte < 0x20 || byte == '"' || byte == '\\' || (ascii && byte >= 0x80)) {
        quoted << "\\u" << std::hex << std::setw(4) << std::setfill('0')
               << static_cast<unsigned>(byte);
      } else {
        quoted << next;
      }
    }
    return '"' + quoted.str() + '"';
  }

  template <typename Work>
  static std::string timed(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double, std::milli> elapsed =
        std::chrono::steady_clock::now() - start;
    auto text = plain_stream();
    text << "\"ms\":" << elapsed.count();
    return text.str();
  }

  /// A chain of dependent steps that touches no memory, so that only the machine changes its time.
  static void control() {
    std::uint64_t state = 1;
    for (int i = 0; i < 1000000; ++i) {
      state = (state ^ (state >> 7U)) * 0x9E3779B97F4A7C15U;
      asm volatile("" : "+r"(state));
    }
  }

  [[nodiscard]] std::string corpus(const std::string& folder) const {
    if (!transform_) throw std::runtime_error("the corpus tools need Worker::transform");
    std::ifstream source(folder + "/inputs", std::ios::binary);
    std::vector<std::string> texts;
    for (std::string header; std::getline(source, header);) {
      std::string& text = texts.emplace_back(std::stoul(header), '\0');
      source.read(text.data(), static_cast<std::streamsize>(text.size()));
    }
    std::string marks(texts.size(), '+');
    std::vector<std::string> results(texts.size());
    std::string reply = timed([&] {
      for (std::size_t i = 0; i < texts.size(); ++i) {
        try {
          results[i] = transform_(texts[i]);
        } catch (const std::exception& error) {
          results[i] = error.what();
          marks[i] = '-';
        }
      }
    });
    std::ofstream target(folder + "/outputs", std::ios::binary);
    for (std::size_t i = 0; i < texts.size(); ++i)
      target << marks[i] << std::to_string(results[i].size()) << '\n' << results[i];
    return reply;
  }

  std::string answer(const std::string& request) {
    std::istringstream words(request);
    std::string verb;
    words >> verb;
    if (verb == "hello") {
      std::string names;
      for (const auto& workload : workloads_)
        (names += names.empty() ? "" : ",") += json(workload.name, false);
      return R"("protocol":1,"workloads":[)" + names + "]";
    }
    if (verb == "control") return timed(control);
    if (verb == "corpus") return corpus(request.substr(verb.size() + 1));
    std::size_t index = 0;
    std::size_t size = 0;
    std::uint64_t repetitions = 0;
    words >> index >> size >> repetitions;
    Prepared& prepared = prepared_[{index, size}];
    if (!prepared.repeat) prepared = workloads_.at(index).prepare(size);
    if (verb == "digest") return "\"digest\":" + json(prepared.digest());
    return timed([&] { prepared.repeat(repetitions); });
  }

  std::vector<Workload> workloads_;
  std::map<std::pair<std::size_t, std::size_t>, Prepared> prepared_;
  std::function<std::string(const std::string&)> transform_;
};

}  // namespace benchpair::worker
