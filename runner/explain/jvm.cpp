// The JVM: its own Flight Recorder, which JAVA_TOOL_OPTIONS starts, and its `jfr` to read that.

#include <algorithm>
#include <ctime>
#include <set>

#include "common/json/document.hpp"
#include "common/support/error.hpp"
#include "runner/explain/runtime.hpp"
#include "runner/process/run.hpp"

namespace benchpair::profiling {
namespace {

constexpr std::string_view kSettings = R"(<?xml version="1.0" encoding="UTF-8"?>
<configuration version="2.0">
  <event name="jdk.ExecutionSample">
    <setting name="enabled">true</setting><setting name="period">2 ms</setting>
  </event>
</configuration>
)";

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
    write_file(folder / "jvm" / "settings.jfc", std::string(kSettings));
    // Without the second, the time of an inlined method is its caller's.
    const std::string options = fmt::format(
        "-XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints -Xlog:jfr+startup=off "
        "'-XX:StartFlightRecording=settings={0}/settings.jfc,filename={0},dumponexit=true'",
        (folder / "jvm").string());
    process::prepend_to(command, "JAVA_TOOL_OPTIONS", options, ' ');
    reader_ = {.words = {"java"}, .directory = command.directory, .environment = {{"TZ", "UTC"}}};
    if (fs::path(command.words.front()).filename() == "java")
      reader_.words = {command.words.front()};
  }

  void read(const fs::path& folder) override {
    timelines_.clear();
    // JMH passes its own options on, so a fork records twice: "hotspot-pid-7-id-2-DATE.jfr".
    std::set<std::string> processes;
    for (const fs::path& file : fs::directory_iterator(folder / "jvm")) {
      const std::string name = file.filename();
      if (name.ends_with(".jfr") && processes.insert(name.substr(0, name.find("-id-"))).second)
        read_recording(file);
    }
  }

  std::optional<Stack> stack_at(const Moment& moment) override {
    const auto own = timelines_.find(moment.thread);
    return own != timelines_.end() ? std::optional(own->second.at(moment.nanoseconds))
                                   : std::nullopt;
  }

 private:
  void read_recording(const fs::path& file) {
    process::Command command = reader_;
    std::error_code missing;
    const fs::path java = fs::canonical(process::find_program(reader_).value_or(""), missing);
    command.words = {java.parent_path() / "jfr", "print", "--json", "--stack-depth", "32", file};
    const auto outcome = process::run(command);
    if (!outcome.succeeded())
      throw RunError("the JDK's `jfr`, which reads its recordings, {}", outcome.describe());
    const json::Document document(outcome.output, "the JVM's recording");
    for (const auto& event : document.root()["recording"]["events"].items()) {
      const json::Node values = event["values"];
      if (!values.has("stackTrace") || !values.has("sampledThread")) continue;
      Stack stack;
      for (const auto& frame : values["stackTrace"]["frames"].items())
        stack.insert(stack.begin(), function_of_method(frame["method"]["type"]["name"].text(),
                                                       frame["method"]["name"].text()));
      timelines_[static_cast<pid_t>(values["sampledThread"]["osThreadId"].whole())].add(
          monotonic_nanoseconds(values["startTime"].text()),
          std::make_shared<const Stack>(std::move(stack)));
    }
  }

  process::Command reader_;
  std::map<pid_t, Timeline> timelines_;
};

}  // namespace

Function function_of_method(const std::string& type, const std::string& method) {
  const std::string dotted = replace_all(type, "/", ".");
  const bool is_library =
      dotted.ends_with("_jmhTest") ||
      std::ranges::any_of(split("java. javax. jdk. sun. com.sun. kotlin. scala. org.openjdk.jmh."),
                          [&](const std::string& start) { return dotted.starts_with(start); });
  return {dotted + '.' + method, is_library ? FunctionKind::kLibrary : FunctionKind::kFunction};
}

std::unique_ptr<Runtime> make_jvm_runtime() {
  return std::make_unique<JvmRuntime>();
}

}  // namespace benchpair::profiling
