// The JVM: its own Flight Recorder.

#include <ctime>

#include "runner/explain/flight_recorder.hpp"

namespace benchpair::profiling {
namespace {

/// On the monotonic clock, from a time such as "2026-01-31T12:00:00.123456789Z".
std::int64_t monotonic_nanoseconds(const std::string& text) {
  std::tm parts{};
  const char* rest = strptime(text.c_str(), "%Y-%m-%dT%H:%M:%S", &parts);
  const std::chrono::duration<double> fraction(rest == nullptr ? 0 : std::strtod(rest, nullptr));
  const auto ago = std::chrono::system_clock::now() -
                   std::chrono::system_clock::from_time_t(timegm(&parts)) -
                   std::chrono::duration_cast<std::chrono::nanoseconds>(fraction);
  return std::chrono::nanoseconds((Clock::now() - ago).time_since_epoch()).count();
}

class JvmRuntime : public Runtime {
 public:
  void enter(process::Command& command, const fs::path& folder) override {
    recorder_.enter(command, folder);
  }

  void read(const fs::path& folder) override {
    timelines_.clear();
    recorder_.read(folder, [&](const json::Node& values, Stack stack) {
      if (!values.has("sampledThread")) return;
      timelines_[static_cast<pid_t>(values["sampledThread"]["osThreadId"].whole())].add(
          monotonic_nanoseconds(values["startTime"].text()),
          std::make_shared<const Stack>(std::move(stack)));
    });
  }

  std::optional<Stack> stack_at(const Moment& moment) override {
    const auto own = timelines_.find(moment.thread);
    return own != timelines_.end() ? std::optional(own->second.at(moment.nanoseconds))
                                   : std::nullopt;
  }

 private:
  FlightRecorder recorder_{"jdk.ExecutionSample", "period", "2 ms"};
  std::map<pid_t, Timeline> timelines_;
};

}  // namespace

std::unique_ptr<Runtime> make_jvm_runtime() {
  return std::make_unique<JvmRuntime>();
}

}  // namespace benchpair::profiling
