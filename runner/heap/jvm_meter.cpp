// The JVM: the figure of JMH's `-prof gc`, and the Flight Recorder's samples to share it out.

#include "runner/explain/flight_recorder.hpp"
#include "runner/heap/meter.hpp"

namespace benchpair::heap {
namespace {

class JvmMeter : public Meter {
 public:
  void enter(process::Command& command, const Errand& errand) override {
    if (!errand.named) return;
    recorder_.enter(command, errand.folder);
    // A sample can only be taken when a thread needs a new buffer.
    process::prepend_to(command, "JAVA_TOOL_OPTIONS", "-XX:TLABSize=16k -XX:-ResizeTLAB", ' ');
  }

  Takings read(const Errand& errand, const Exercise& exercise) override {
    Takings takings{.run = exercise.own, .counters = Counters::kJvm};
    if (!errand.named) return takings;
    std::multimap<std::string, std::pair<Stack, double>> by_time;
    recorder_.read(errand.folder, [&](const json::Node& values, Stack stack) {
      if (contains(values["eventThread"]["javaName"].text_or_empty(), "-jmh-worker"))
        by_time.emplace(values["startTime"].text(),
                        std::pair(std::move(stack), values["weight"].number()));
    });
    // The first third has the set-up, and code that is not yet compiled.
    by_time.erase(by_time.begin(), std::next(by_time.begin(), std::ssize(by_time) / 3));
    double all = 0;
    for (const auto& [time, sample] : by_time) all += sample.second;
    for (const auto& [time, sample] : by_time)
      takings.tally[sample.first] +=
          takings.run[HeapFigure::kAllocated].value_or(0) * sample.second / std::max(all, 1.0);
    return takings;
  }

 private:
  profiling::FlightRecorder recorder_{"jdk.ObjectAllocationSample", "throttle", "1000/s"};
};

}  // namespace

std::unique_ptr<Meter> make_jvm_meter() {
  return std::make_unique<JvmMeter>();
}

}  // namespace benchpair::heap
