#include <algorithm>
#include <cmath>
#include <regex>

#include "runner/frameworks/flags.hpp"
#include "runner/frameworks/framework.hpp"

namespace benchpair::frameworks {
namespace {

/// One method in one mode, with one value for each parameter.
struct Combination {
  std::string method;
  std::string mode;
  std::map<std::string, std::string> parameters;
  double threads = 1;
  /// As its author asked; zero where JMH's default would apply.
  double warm_ups = 0;
  double warm_up_ms = 0;
};

/// From "5 iterations, 10 s each", which is also what JMH says when nobody has asked.
void read_warm_up(const Strings& words, Combination& combination) {
  if (words.size() < 4) return;
  const bool has_time = words[2] != "10" || words[3] != "s";
  if (has_time || words[0] != "5") combination.warm_ups = parse_number(words[0]).value_or(0);
  if (has_time)
    combination.warm_up_ms =
        parse_number(words[2]).value_or(0) * formats::milliseconds_in(words[3]).value_or(0);
}

/// From "(size = 10, text = a, b)".
std::map<std::string, std::string> parameters_in(const std::string& text) {
  static const std::regex key(R"((?:^|, )([\w$]+) = )");
  const std::string list = text.substr(1, text.size() - 2);
  std::map<std::string, std::string> parameters;
  std::string name;
  for (std::sregex_iterator match(list.begin(), list.end(), key), end; match != end; ++match) {
    if (!name.empty()) parameters[name] = match->prefix();
    parameters[name = match->str(1)] = match->suffix();
  }
  return parameters;
}

/// JMH prints these lines before each fork.
std::vector<Combination> combinations_in(const std::string& output) {
  static const std::map<std::string, std::string> modes{
      {"Throughput,", "thrpt"}, {"Average", "avgt"}, {"Sampling", "sample"}, {"Single", "ss"}};
  std::vector<Combination> all;
  for (const auto& line : split(output, "\r\n")) {
    const auto colon = line.find(": ");
    if (line.starts_with("# Warmup: ")) all.emplace_back();
    if (all.empty() || colon == std::string::npos) continue;
    const std::string label = line.substr(0, colon);
    const std::string text = line.substr(colon + 2);
    const Strings words = split(text);
    if (words.empty()) continue;
    Combination& last = all.back();
    if (label == "# Warmup") read_warm_up(words, last);
    if (label == "# Threads") last.threads = parse_number(words[0]).value_or(1);
    if (label == "# Benchmark mode" && modes.contains(words[0])) last.mode = modes.at(words[0]);
    if (label == "# Benchmark") last.method = text;
    if (label == "# Parameters") last.parameters = parameters_in(text);
  }
  return all;
}

class JmhDriver : public Driver {
 public:
  using Driver::Driver;

  Listing list(Command command) override {
    // Its lock would stop the second side.
    process::prepend_to(command, "JAVA_TOOL_OPTIONS", "-Djmh.ignoreLock=true", ' ');
    // Forks that only print their version leave what -lp lacks: each mode, warm-up and thread
    // count.
    Command announcing = command;
    for (const char* flag :
         {"-f", "-wf", "-foe", "-v", "-o", "-rf", "-rff", "-prof", "-jvmArgsPrepend"})
      remove_flag(announcing, flag);
    announcing = with(announcing, split("-f 1 -wf 0 -foe false -jvmArgsPrepend -version"));
    process::Conditions conditions = context().launcher.conditions_on_all_cpus();
    conditions.limits.timeout_seconds = 0;
    combinations_ =
        combinations_in(context().launcher.run(context().side, announcing, conditions).output);

    Listing listing;
    for (const auto& one : combinations_) {
      listing.calls.push_back(
          {.name = formats::jmh_name(one.method, one.mode, one.parameters, one.threads),
           .process = listing.calls.size(),
           .is_as_written =
               one.mode == "ss" || has_flag(command, "-i") || has_flag(command, "-r")});
    }
    for (const char* flag : {"-bm", "-p", "-rf", "-rff"}) remove_flag(command, flag);
    for (const char* setting : {"-f 1", "-wf 0", "-foe true"}) add_default(command, split(setting));
    command_ = with(command, {"-rf", "json", "-rff", context().results()});
    return listing;
  }

  [[nodiscard]] Command own_way(const Plan& plan) const override {
    const auto& [call, dose] = plan.back();
    const bool is_asked = combinations_.at(call->process).warm_up_ms > 0;
    return dosed(
        {{call,
          {.reading_ms = dose.reading_ms / 2, .warm_ups = is_asked ? 0U : 3U, .readings = 2}}},
        false);
  }

  [[nodiscard]] Command dosed(const Plan& plan, bool lockstep) const override {
    constexpr double kUnsoughtWarmUpMs = 1000;
    const auto& [call, dose] = plan.back();
    Combination own = combinations_.at(call->process);
    if (dose.is_brief) own.warm_ups = own.warm_up_ms = 0;
    // A second pattern would add to the user's, so all the others are excluded instead.
    Command command =
        with(command_, {"-e", "^(?!" + escaped(own.method) + "$).*", "-bm", own.mode});
    for (const auto& [name, value] : own.parameters) {
      // The flag has no way to say these, so every value runs.
      if (!value.empty() && !contains(value, ","))
        command = with(command, {"-p", name + '=' + value});
    }
    if (own.mode == "ss") return command;

    const auto time = [&](double ms) {
      return fmt::format("{:.0f}ms", std::ceil(ms * stretch_in(lockstep)));
    };
    const double each_ms = own.warm_up_ms > 0 ? own.warm_up_ms : dose.reading_ms;
    const bool is_unsought = call->is_as_written && own.warm_up_ms == 0 && !dose.is_brief;
    const double ours_ms = is_unsought ? kUnsoughtWarmUpMs : dose.warm_up_ms();
    for (const char* flag : {"-wi", "-w"}) remove_flag(command, flag);
    command =
        with(command, {"-wi", fmt::format("{:.0f}", own.warm_ups + std::ceil(ours_ms / each_ms)),
                       "-w", time(each_ms)});
    add_default(command, {"-i", std::to_string(dose.readings)});
    add_default(command, {"-r", time(dose.reading_ms)});
    return command;
  }

  [[nodiscard]] Command counted(const Plan& plan) const override {
    Command command = dosed(plan, false);
    remove_flag(command, "-prof");
    return with(command, {"-prof", "gc"});
  }

  void describe(const formats::Results& results, const std::string& benchmark,
                Exercise& exercise) const override {
    exercise.own[HeapFigure::kAllocated] = results.last_reading(benchmark, "gc.alloc.rate.norm");
  }

  [[nodiscard]] bool is_parallel(const Call& call) const override {
    return combinations_.at(call.process).threads > 1;
  }

  [[nodiscard]] std::optional<MetricClock> clock_of(const Metric& metric) const override {
    return likely_clock(metric);
  }

 private:
  Command command_;
  std::vector<Combination> combinations_;
};

}  // namespace

Framework jmh_framework() {
  return {.measure = Measure::kJmh,
          .files = {"*.java|*.kt|*.scala|*.groovy", "org.openjdk.jmh"},
          .drive = drive<JmhDriver>,
          // A JVM is evenly slow until it has been through its young generation once.
          .manner = {.reading_ms = 80, .own_run_ms = 400, .first_series_ms = 2000, .has_jit = true},
          .timed_function = "_jmhStub",
          .caches = "/hsperfdata_"};
}

}  // namespace benchpair::frameworks
