// The JVM: the figure of JMH's `-prof gc`, and the samples of preload/jvm_agent.cpp to share it
// out.

#include <cmath>

#include "runner/heap/meter.hpp"

namespace benchpair::embedded {
[[nodiscard]] std::string_view jvm_agent();
}  // namespace benchpair::embedded

namespace benchpair::heap {
namespace {

/// Adds the bytes that the sample stands for.
void add_sample(std::string_view line, Tally& tally) {
  const Strings fields = split(line, "\t");
  if (fields.size() < 4) return;
  const double size = parse_number(fields[0]).value_or(0);
  const double chance = -std::expm1(-size / parse_number(fields[1]).value_or(0));
  Stack stack;
  for (std::size_t i = 2; i + 1 < fields.size(); i += 2) {
    // As "Ljava/lang/String;".
    const std::string type = fields[i].substr(1, fields[i].size() - 2);
    stack.insert(stack.begin(), profiling::function_of_method(type, fields[i + 1]));
  }
  if (chance > 0) tally[stack] += size / chance;
}

class JvmMeter : public Meter {
 public:
  void enter(process::Command& command, const Errand& errand) override {
    if (!errand.named) return;
    write_file(errand.folder / "agent.so", embedded::jvm_agent());
    write_file(errand.folder / "samples", "");
    process::prepend_to(
        command, "JAVA_TOOL_OPTIONS",
        fmt::format("'-agentpath:{0}/agent.so={0}/samples'", errand.folder.string()), ' ');
  }

  Takings read(const Errand& errand, const Exercise& exercise) override {
    Takings takings{.run = exercise.own, .counters = Counters::kJvm};
    if (!errand.named) return takings;
    const std::string text = read_file(errand.folder / "samples", SIZE_MAX);
    const auto lines = split_lines(text);
    // Code that is not yet compiled allocates what escape analysis later removes.
    for (std::size_t i = lines.size() / 2; i < lines.size(); ++i)
      add_sample(lines[i], takings.tally);
    double all = 0;
    for (const auto& [stack, bytes] : takings.tally) all += bytes;
    for (auto& [stack, bytes] : takings.tally)
      bytes *= takings.run[HeapFigure::kAllocated].value_or(0) / all;
    return takings;
  }
};

}  // namespace

std::unique_ptr<Meter> make_jvm_meter() {
  return std::make_unique<JvmMeter>();
}

}  // namespace benchpair::heap
