#include <algorithm>

#include "common/files/gzip.hpp"
#include "common/files/sha256.hpp"
#include "common/support/inert.hpp"
#include "runner/frameworks/flags.hpp"
#include "runner/frameworks/framework.hpp"

namespace benchpair::frameworks {
namespace {

/// `go test` compiles each package and hands the binary to our script, which keeps it. That way go
/// itself sorts the user's build flags from the test flags.
std::vector<Command> go_binaries(const Context& context, Command command) {
  if (!is_tool(command, "go")) return {command};
  const fs::path script = context.scratch / "keep";
  write_file(
      script,
      "kept=$(mktemp -d \"$(dirname \"$0\")/XXXXXX\") && cp \"$1\" \"$kept/test\" && shift &&\n"
      "printf '%s\\0' \"$PWD\" \"$@\" >\"$kept/call\"\n");
  Command capture = command;
  capture.words.insert(std::ranges::find(capture.words, "-args"),
                       {"-count=1", "-exec=sh " + shell_word(script.string())});
  // It would leave out the names of variables, by which two builds are compared.
  if (!contains(join(command.words, " ") + process::variable_of(command, "GOFLAGS"), "ldflags"))
    capture.words.insert(std::ranges::find(capture.words, "-count=1"), "-ldflags=-s=false");
  context.compile(capture);
  std::map<std::string, std::pair<fs::path, Strings>> by_package;
  for (const auto& entry : fs::directory_iterator(context.scratch)) {
    if (!entry.is_directory()) continue;
    const Strings words = split(read_file(entry.path() / "call"), {"\0", 1});
    by_package[context.launcher.neutral(words.front())] = {entry.path(), words};
  }
  std::vector<Command> binaries;
  for (const auto& [package, kept] : by_package) {
    // A package's binary has the same place on both sides.
    const fs::path folder = context.scratch / sha256(package).substr(0, 8);
    if (kept.first != folder) remove_tree(folder);
    fs::rename(kept.first, folder);
    command.words = kept.second;
    command.directory = command.environment["PWD"] =
        std::exchange(command.words.front(), folder / "test");
    binaries.push_back(command);
  }
  return binaries;
}

std::string go_pattern(const std::string& benchmark, bool is_whole_name) {
  // A level may be empty, as in "BenchmarkRoute//users".
  Strings levels(1);
  for (const char next : benchmark.substr(benchmark.find(".Benchmark") + 1)) {
    if (next == '/') {
      levels.emplace_back();
    } else {
      levels.back() += next;
    }
  }
  for (auto& level : levels) {
    // A last "-4" may be GOMAXPROCS or a part of the name.
    const auto dash = level.rfind('-');
    const bool has_suffix = !is_whole_name && &level == &levels.back() &&
                            dash != std::string::npos && parse_unsigned(level.substr(dash + 1));
    level = has_suffix
                ? fmt::format("^{}({})?$", escaped(level.substr(0, dash)), level.substr(dash))
                : "^" + escaped(level) + "$";
  }
  return join(levels, "/");
}

/// One that only runs others has no reading of its own.
void require_readings(Side side, const formats::Results& results,
                      const std::set<std::string>& listed) {
  if (!results.failure().empty()) throw SideFailure(side, "benchmark " + results.failure());
  const auto& names = results.announced();
  for (const auto& name : names) {
    const auto child = names.lower_bound(name + '/');
    const auto with_suffix = listed.lower_bound(name + '-');
    if (listed.contains(name) || results.skipped().contains(name) ||
        (child != names.end() && child->starts_with(name + '/')) ||
        (with_suffix != listed.end() && with_suffix->starts_with(name + '-')))
      continue;
    throw SideFailure(side, fmt::format("benchmark {} ran, but gave no reading that can be "
                                        "read; does it print without ending its line?",
                                        quote(name)));
  }
}

class GoDriver : public Driver {
 public:
  using Driver::Driver;

  Listing list(Command command) override {
    Listing listing;
    for (Command binary : go_binaries(context(), std::move(command))) {
      for (const char* flag : {"-test.run=^$", "-test.bench=.", "-test.benchmem"})
        add_default(binary, {flag});
      // Sub-benchmarks show only when they run.
      const auto results = formats::read_go(
          context().run(with(binary, {"-test.benchtime=1x", "-test.count=1", "-test.v"})),
          "go test");
      for (const auto& observed : results.series()) {
        if (!listed_.insert(observed.benchmark).second) continue;
        listing.calls.push_back({.name = observed.benchmark,
                                 .process = packages_.size(),
                                 .takes_count = true,
                                 .is_as_written = has_flag(binary, "-test.benchtime")});
      }
      require_readings(context().side, results, listed_);
      for (const auto& name : results.announced()) {
        if (listed_.contains(name.substr(0, name.rfind('-')))) whole_names_.insert(name);
      }
      std::ranges::copy(results.skipped(), std::back_inserter(listing.skipped));
      const std::string program = text_if_any(process::find_program(binary).value_or(""));
      packages_.push_back({std::move(binary), contains(program, kRunParallel)});
    }
    return listing;
  }

  [[nodiscard]] Command own_way(const Plan& plan) const override {
    return for_a_time(plan, plan.back().dose.reading_ms);
  }

  [[nodiscard]] Command dosed(const Plan& plan, bool lockstep) const override {
    const Dose& dose = plan.back().dose;
    // One count would hold for the context too, whose calls may take a million times as long.
    Command command =
        keeps_count(dose) && plan.size() == 1
            ? with(selecting(plan), {fmt::format("-test.benchtime={}x", dose.iterations)})
            : for_a_time(plan, dose.reading_ms * stretch_in(lockstep));
    return with(command, {fmt::format("-test.count={}", dose.warm_ups + dose.readings)});
  }

  [[nodiscard]] formats::Results read(const std::string& output, const Step& last) const override {
    formats::Results results = formats::read_go(output, "its output");
    // On more CPUs than the listing had, every name gets their number.
    const std::string suffix = formats::go_suffix(results);
    const auto is_listed_without = [&](const formats::Observed& observed) {
      return listed_.contains(
          observed.benchmark.substr(0, observed.benchmark.size() - suffix.size()));
    };
    if (last.dose.on_all_cpus && !suffix.empty() &&
        std::ranges::all_of(results.series(), is_listed_without))
      results = formats::read_go(output, "its output", suffix);
    results.drop_first(last.dose.warm_ups);
    return results;
  }

  /// RunParallel hands calls out in lots that it sizes from the run before. With a count, that run
  /// has one call, and the threads spend their time on fetching tiny lots.
  [[nodiscard]] bool keeps_count(const Dose& dose) const override {
    constexpr std::uint64_t kFewCalls = 100;
    constexpr double kLongCallMs = 0.01;
    return dose.iterations > 0 &&
           (!dose.is_parallel || dose.iterations <= kFewCalls ||
            dose.reading_ms >= kLongCallMs * static_cast<double>(dose.iterations));
  }

  [[nodiscard]] Command counted(const Plan& plan) const override {
    // It needs its very count, and no true speed.
    Plan exact = plan;
    exact.back().dose.is_parallel = false;
    return with(dosed(exact, false), {"-test.benchmem=true"});
  }

  void describe(const formats::Results& results, const std::string& benchmark,
                Exercise& exercise) const override {
    exercise.own[HeapFigure::kAllocations] = results.last_reading(benchmark, "allocs/op");
    exercise.own[HeapFigure::kAllocated] = results.last_reading(benchmark, "B/op");
  }

  /// RunParallel waits for its goroutines, which a profile of blocking shows.
  [[nodiscard]] bool is_parallel(const Call& call) const override {
    if (!packages_.at(call.process).has_run_parallel) return false;
    const std::string profile = context().scratch / "blocking";
    context().run(context().launcher.for_this_pair(
        context().side,
        with(selecting({{&call}}), {"-test.benchtime=1x", "-test.blockprofile=" + profile})));
    return contains(read_maybe_gzipped(profile), kRunParallel);
  }

 private:
  static constexpr std::string_view kRunParallel = "testing.(*B).RunParallel";

  struct Package {
    Command command;
    /// The linker leaves out what is never called.
    bool has_run_parallel;
  };

  [[nodiscard]] Command for_a_time(const Plan& plan, double ms) const {
    Command command = selecting(plan);
    add_default(command, {fmt::format("-test.benchtime={:.6f}ms", ms)});
    return command;
  }

  [[nodiscard]] Command selecting(const Plan& plan) const {
    Strings patterns;
    for (const auto& step : plan)
      patterns.push_back(go_pattern(step.call->name, whole_names_.contains(step.call->name)));
    return with(packages_.at(plan.back().call->process).command,
                {"-test.v=false", "-test.count=1", "-test.bench=" + join(patterns, "|")});
  }

  std::vector<Package> packages_;
  std::set<std::string> listed_;
  /// As "Size-2" beside "Size", which must not run with it.
  std::set<std::string> whole_names_;
};

}  // namespace

Framework go_framework() {
  return {.measure = Measure::kGo,
          .files = {.names = "*_test.go",
                    .marks = "func Benchmark",
                    .companions = "*_test.go|testdata/**",
                    .finds_its_files = true,
                    .stand_beside_code = true},
          .drive = drive<GoDriver>,
          .manner = {.ignores_wall_time = true},
          .lists_by_running = true};
}

}  // namespace benchpair::frameworks
