#pragma once

// The tracer tells which thread was doing what at each moment. A runtime knows the names: it turns
// such a moment into a stack of functions. Each has one file here, and one row in profiler.cpp.

#include <memory>

#include "common/artifact/profile.hpp"
#include "common/json/document.hpp"
#include "runner/explain/stack_log.hpp"
#include "runner/process/command.hpp"

namespace benchpair::profiling {

/// From the outermost in.
using Stack = std::vector<Function>;

class Runtime {
 public:
  Runtime() = default;
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  virtual ~Runtime() = default;

  /// Has every process of this runtime below the command leave its records in the folder.
  virtual void enter(process::Command& /*command*/, const fs::path& /*folder*/) {}
  /// Reads them, after the run.
  virtual void read(const fs::path& /*folder*/) {}
  /// Nothing if the thread is not this runtime's; an empty stack if it was only profiling then.
  [[nodiscard]] virtual std::optional<Stack> stack_at(const Moment& moment) = 0;
  /// What the user can do for better names.
  [[nodiscard]] virtual Strings hints() const { return {}; }
};

[[nodiscard]] std::unique_ptr<Runtime> make_node_runtime();
[[nodiscard]] std::unique_ptr<Runtime> make_python_runtime();
[[nodiscard]] std::unique_ptr<Runtime> make_jvm_runtime();
/// It has a stack for every moment.
[[nodiscard]] std::unique_ptr<Runtime> make_native_runtime();

/// Has every Python below the command run the script first, from that folder.
void load_into_python(process::Command& command, const fs::path& folder, std::string_view script);
/// Of a `callFrame` in one of V8's profiles.
[[nodiscard]] Function function_of_v8_frame(const json::Node& frame);
/// Of a JVM's class, as "java/lang/String", and its method.
[[nodiscard]] Function function_of_method(const std::string& type, const std::string& method);

/// The stacks that a runtime's own sampler saw in one thread.
class Timeline {
 public:
  void add(std::int64_t nanoseconds, std::shared_ptr<const Stack> stack) {
    entries_.emplace(nanoseconds, std::move(stack));
  }
  /// The next that was seen, since a sampler often has to wait for a call to return.
  [[nodiscard]] Stack at(std::int64_t nanoseconds) const {
    const auto next = entries_.lower_bound(nanoseconds);
    if (next == entries_.end()) return {};
    if (next == entries_.begin()) return {{"(start-up)", FunctionKind::kLibrary}};
    return *next->second;
  }

 private:
  std::map<std::int64_t, std::shared_ptr<const Stack>> entries_;
};

}  // namespace benchpair::profiling

namespace benchpair::embedded {

[[nodiscard]] std::string_view node_profiler();
[[nodiscard]] std::string_view python_profiler();
[[nodiscard]] std::string_view python_site();

}  // namespace benchpair::embedded
