#include "runner/heap/node_trace.hpp"

namespace benchpair::heap {

void count_in_node(process::Command& command, const fs::path& folder, bool wants_marks,
                   double interval) {
  const fs::path script = folder / "node_counter.cjs";
  write_file(script, embedded::node_counter());
  process::prepend_to(command, "NODE_OPTIONS", fmt::format("--require \"{}\"", script.string()),
                      ' ');
  command.environment["BENCHPAIR_HEAP_NODE"] = fmt::format("{:d} {:.0f}", wants_marks, interval);
}

std::vector<Trace> read_node_traces(const fs::path& folder) {
  std::vector<Trace> traces;
  for (const fs::path& file : fs::directory_iterator(folder)) {
    if (file.extension() != ".node") continue;
    Trace& trace = traces.emplace_back();
    std::vector<Stack> stacks(1);
    const std::string text = read_file(file);
    for (const auto line : split_lines(std::string_view(text).substr(0, text.rfind('\n') + 1))) {
      const json::Document document(line, "Node's counts");
      const json::Node root = document.root();
      for (const auto& sample : root["stacks"].items()) {
        trace.events.push_back({static_cast<std::int64_t>(sample["bytes"].number()),
                                static_cast<std::uint32_t>(stacks.size())});
        Stack& stack = stacks.emplace_back();
        for (const auto& frame : sample["frames"].items())
          stack.push_back(profiling::function_of_v8_frame(frame));
      }
      trace.marks.push_back({.nanoseconds = static_cast<std::int64_t>(
                                 parse_unsigned(root["nanoseconds"].text_or_empty()).value_or(0)),
                             .allocated = static_cast<std::int64_t>(root["allocated"].number()),
                             .events = std::ssize(trace.events)});
    }
    trace.stack_of = [all = std::move(stacks)](std::uint32_t number) { return all.at(number); };
  }
  return traces;
}

}  // namespace benchpair::heap
