// Node: V8's own profiler, which node_profiler.cjs starts in every process and worker thread.

#include <algorithm>

#include "common/json/document.hpp"
#include "runner/explain/runtime.hpp"

namespace benchpair::profiling {
namespace {

/// From a .cpuprofile, in which a node comes after its parent.
Timeline timeline_of(const json::Node& profile) {
  std::map<std::uint64_t, std::shared_ptr<const Stack>> stacks;
  std::map<std::uint64_t, std::shared_ptr<const Stack>> callers;
  for (const auto& node : profile["nodes"].items()) {
    const auto caller = callers[node["id"].whole()];
    Stack stack = caller ? *caller : Stack();
    if (stack.size() >= kDeepestStack) stack.erase(stack.begin());
    if (caller) stack.push_back(function_of_v8_frame(node["callFrame"]));
    const auto& own = stacks[node["id"].whole()] = std::make_shared<const Stack>(std::move(stack));
    for (const auto& child : node["children"].items_or_none()) callers[child.whole()] = own;
  }
  Timeline timeline;
  double microseconds = profile["startTime"].number();
  for (std::size_t i = 0; i < profile["samples"].size(); ++i) {
    microseconds += profile["timeDeltas"].at(i).number();
    if (const auto& stack = stacks[profile["samples"].at(i).whole()])
      timeline.add(static_cast<std::int64_t>(1000 * microseconds), stack);
  }
  return timeline;
}

class NodeRuntime : public Runtime {
 public:
  void enter(process::Command& command, const fs::path& folder) override {
    const fs::path script = folder / "node_profiler.cjs";
    write_file(script, embedded::node_profiler());
    process::prepend_to(command, "NODE_OPTIONS", fmt::format("--require \"{}\"", script.string()),
                        ' ');
    command.environment["BENCHPAIR_READY"] = command.ready_text;
  }

  void read(const fs::path& folder) override {
    timelines_.clear();
    for (const fs::path& file : fs::directory_iterator(folder)) {
      const auto thread = parse_unsigned(file.stem().string());
      if (!thread || file.extension() != ".cpuprofile") continue;
      timelines_[static_cast<pid_t>(*thread)] =
          timeline_of(json::Document(read_file(file), "V8's profile").root());
    }
  }

  std::optional<Stack> stack_at(const Moment& moment) override {
    if (const auto own = timelines_.find(moment.thread); own != timelines_.end())
      return own->second.at(moment.nanoseconds);
    if (!timelines_.contains(moment.process)) return std::nullopt;
    return Stack{{"(Node's helper threads)", FunctionKind::kLibrary}};
  }

 private:
  std::map<pid_t, Timeline> timelines_;
};

}  // namespace

Function function_of_v8_frame(const json::Node& frame) {
  const std::string url = frame["url"].text();
  std::string name = frame["functionName"].text();
  // What V8 has inlined into a harness's loop must not be blamed on the harness.
  static const Strings not_own = split(
      "/node_profiler.cjs /node_counter.cjs /benchpair_ /tinybench/ /mitata/ "
      "/benchmark/benchmark.js");
  const bool is_own =
      !url.empty() && !url.starts_with("node:") &&
      std::ranges::none_of(not_own, [&](const std::string& part) { return contains(url, part); });
  if (name.empty())
    name = url.empty() ? "(anonymous)"
                       : fmt::format("(anonymous in {})", fs::path(url).filename().string());
  return {name, is_own ? FunctionKind::kFunction : FunctionKind::kLibrary};
}

std::unique_ptr<Runtime> make_node_runtime() {
  return std::make_unique<NodeRuntime>();
}

}  // namespace benchpair::profiling
