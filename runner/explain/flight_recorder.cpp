#include "runner/explain/flight_recorder.hpp"

#include <algorithm>
#include <set>

#include "common/support/error.hpp"
#include "runner/process/run.hpp"

namespace benchpair::profiling {
namespace {

Function function_of_method(const json::Node& method) {
  const std::string type = replace_all(method["type"]["name"].text(), "/", ".");
  const bool is_library =
      type.ends_with("_jmhTest") ||
      std::ranges::any_of(split("java. javax. jdk. sun. com.sun. kotlin. scala. org.openjdk.jmh."),
                          [&](const std::string& start) { return type.starts_with(start); });
  return {type + '.' + method["name"].text(),
          is_library ? FunctionKind::kLibrary : FunctionKind::kFunction};
}

}  // namespace

FlightRecorder::FlightRecorder(std::string_view event, std::string_view setting,
                               std::string_view value)
    : settings_(fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<configuration version="2.0">
  <event name="{}">
    <setting name="enabled">true</setting><setting name="{}">{}</setting>
  </event>
</configuration>
)",
                            event, setting, value)) {}

void FlightRecorder::enter(process::Command& command, const fs::path& folder) {
  write_file(folder / "jvm" / "settings.jfc", settings_);
  // Without the second, the time of an inlined method is its caller's.
  const std::string options = fmt::format(
      "-XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints -Xlog:jfr+startup=off "
      "'-XX:StartFlightRecording=settings={0}/settings.jfc,filename={0},dumponexit=true'",
      (folder / "jvm").string());
  process::prepend_to(command, "JAVA_TOOL_OPTIONS", options, ' ');
  reader_ = {.words = {"java"}, .directory = command.directory, .environment = {{"TZ", "UTC"}}};
  if (fs::path(command.words.front()).filename() == "java") reader_.words = {command.words.front()};
}

void FlightRecorder::read(const fs::path& folder,
                          const std::function<void(const json::Node&, Stack)>& visit) const {
  // JMH passes its own options on, so a fork records twice: "hotspot-pid-7-id-2-DATE.jfr".
  std::set<std::string> processes;
  for (const fs::path& file : fs::directory_iterator(folder / "jvm")) {
    const std::string name = file.filename();
    if (!name.ends_with(".jfr") || !processes.insert(name.substr(0, name.find("-id-"))).second)
      continue;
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
      if (!values.has("stackTrace")) continue;
      Stack stack;
      for (const auto& frame : values["stackTrace"]["frames"].items())
        stack.insert(stack.begin(), function_of_method(frame["method"]));
      visit(values, std::move(stack));
    }
  }
}

}  // namespace benchpair::profiling
