#pragma once

#include <functional>

#include "runner/explain/runtime.hpp"

namespace benchpair::profiling {

/// The JVM's own recorder, which JAVA_TOOL_OPTIONS starts, and its `jfr` to read that.
class FlightRecorder {
 public:
  /// It records one event, with one setting, as "jdk.ExecutionSample" with a "period" of "2 ms".
  FlightRecorder(std::string_view event, std::string_view setting, std::string_view value);

  void enter(process::Command& command, const fs::path& folder);
  /// Visits the values of each event that has a stack. Throws RunError.
  void read(const fs::path& folder,
            const std::function<void(const json::Node&, Stack)>& visit) const;

 private:
  std::string settings_;
  process::Command reader_;
};

}  // namespace benchpair::profiling
