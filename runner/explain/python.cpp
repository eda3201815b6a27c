// Python: a thread that python_profiler.py starts in every interpreter, as its sitecustomize.

#include "runner/explain/runtime.hpp"

namespace benchpair::profiling {
namespace {

class PythonRuntime : public Runtime {
 public:
  void enter(process::Command& command, const fs::path& folder) override {
    load_into_python(command, folder / "python", embedded::python_profiler());
  }

  void read(const fs::path& folder) override {
    timelines_.clear();
    const fs::path log = folder / "python" / "stacks";
    const std::string text = fs::exists(log) ? read_file(log) : "";
    for (const auto line : split_lines(text)) {
      const Strings fields = split(line, "\t");
      if (fields.size() < 3) continue;
      Stack stack;
      for (std::size_t i = 2; i < fields.size(); ++i)
        stack.push_back({fields[i].substr(1),
                         fields[i][0] == '+' ? FunctionKind::kFunction : FunctionKind::kLibrary});
      timelines_[static_cast<pid_t>(parse_unsigned(fields[1]).value_or(0))].add(
          static_cast<std::int64_t>(parse_unsigned(fields[0]).value_or(0)),
          std::make_shared<const Stack>(std::move(stack)));
    }
  }

  std::optional<Stack> stack_at(const Moment& moment) override {
    const auto own = timelines_.find(moment.thread);
    if (own == timelines_.end()) return std::nullopt;
    Stack stack = own->second.at(moment.nanoseconds);
    if (stack.empty()) stack.push_back({"(shutdown)", FunctionKind::kLibrary});
    return stack;
  }

 private:
  std::map<pid_t, Timeline> timelines_;
};

}  // namespace

void load_into_python(process::Command& command, const fs::path& folder, std::string_view script) {
  write_file(folder / "sitecustomize.py", script);
  write_file(folder / "python_site.py", embedded::python_site());
  process::prepend_to(command, "PYTHONPATH", folder, ':');
}

std::unique_ptr<Runtime> make_python_runtime() {
  return std::make_unique<PythonRuntime>();
}

}  // namespace benchpair::profiling
