#pragma once

// What a benchmark framework measured on one side, for saved results and paired runs alike.

#include <functional>
#include <set>

#include "common/artifact/artifact.hpp"
#include "common/files/files.hpp"
#include "common/json/document.hpp"

namespace benchpair::formats {

inline constexpr const char* kOneProcess =
    "the samples come from one process, so the intervals understate the noise between processes";

struct Observed {
  std::string benchmark;
  /// A time is named as its benchmark and has the quantity "time". Others add their quantity.
  Metric metric;
  /// The readings of each process, in the metric's unit.
  std::vector<Readings> processes;
  /// The calls behind all readings, where the framework says; and the sum over them.
  double calls = 0;
  double total = 0;
  /// The calls behind each of the `pooled` readings.
  Readings counts;
  /// What they took together with the untimed work between them, where the framework says.
  double wall_ms = 0;
  /// The standard error of a lone reading, over that reading, where the file has one.
  std::optional<double> relative_error;

  /// Over all calls.
  [[nodiscard]] double mean() const;
  [[nodiscard]] Readings pooled() const;
  /// One value for each process; or, of a lone process, its repetitions.
  [[nodiscard]] Readings observations() const;
};

/// How a framework's number becomes a reading.
struct Quantity {
  std::string name;
  std::string unit;
  double factor = 1;
  /// None where the result does not tell.
  std::optional<Direction> better = Direction::kLower;
  /// The benchmark has no other, so its name will do.
  bool is_sole = false;
  bool stands_for_time = false;
  /// `better` is only what is usual for its unit.
  bool is_assumed = false;
};

/// Milliseconds in "ns", "us", "ms", "s", "second" and the like.
[[nodiscard]] std::optional<double> milliseconds_in(std::string_view unit);
/// Higher for so much in a unit of time, such as "ops/sec". Lower for a time, bytes, or anything
/// for each operation.
[[nodiscard]] std::optional<Direction> direction_of(std::string_view unit);
/// A time or a rate in a unit that is written freely, as "time" in ms or for each second. Rates of
/// bytes are kept in MB/s.
[[nodiscard]] std::optional<Quantity> speed_in(const std::string& unit);
/// A time in the unit that the node names.
[[nodiscard]] Quantity time_in(const json::Node& unit, std::string name = "time");

class Results {
 public:
  explicit Results(std::string format) : format_(std::move(format)) {}

  /// Later values from the benchmark count as another process's.
  void begin_process() { ++process_; }
  /// A value that is negative or not finite has no ratio, and becomes a caveat.
  /// It is the mean of `calls` calls, if that is known.
  void add(const std::string& benchmark, const Quantity& quantity, double value, double calls = 0);
  /// For a file that has a benchmark's mean and its standard error, and no samples.
  void add_summary(const std::string& benchmark, const Quantity& quantity, double mean,
                   std::optional<double> error, double calls = 0);
  /// Leaves out that many readings of each metric that has more.
  void drop_first(std::size_t readings);
  void note_wall_time(const std::string& benchmark, double milliseconds);
  void skip(const std::string& benchmark) { skipped_.insert(benchmark); }
  /// Of a benchmark that began, whether or not a result follows.
  void announce(const std::string& benchmark) { announced_.insert(benchmark); }
  void remark(std::string caveat) { caveats_.insert(std::move(caveat)); }
  /// Says that more is better in the metrics of that quantity.
  void mark_as_rate(const std::string& quantity);
  void rename(const std::function<std::string(const std::string&)>& renamed);
  /// Keeps the first failure.
  void fail(const std::string& benchmark, const std::string& cause);

  [[nodiscard]] const std::string& format() const { return format_; }
  /// In the file's order.
  [[nodiscard]] const std::vector<Observed>& series() const { return series_; }
  [[nodiscard]] const Observed* find(const std::string& metric) const;
  /// Of a quantity beside the benchmark's time.
  [[nodiscard]] std::optional<double> last_reading(const std::string& benchmark,
                                                   std::string_view quantity) const;
  [[nodiscard]] const std::set<std::string>& skipped() const { return skipped_; }
  [[nodiscard]] const std::set<std::string>& announced() const { return announced_; }
  [[nodiscard]] const std::set<std::string>& caveats() const { return caveats_; }
  /// The caveat about values that were left out; empty if none was.
  [[nodiscard]] const std::string& unfit_values() const { return unfit_; }
  [[nodiscard]] const std::set<std::string>& failed() const { return failed_; }
  [[nodiscard]] const std::string& failure() const { return failure_; }

 private:
  struct Place {
    std::size_t index;
    int process;
  };

  std::string format_;
  std::vector<Observed> series_;
  std::map<std::string, Place> places_;
  std::set<std::string> skipped_;
  std::set<std::string> announced_;
  std::set<std::string> caveats_;
  std::set<std::string> failed_;
  std::string failure_;
  std::string unfit_;
  int process_ = 0;
};

// One parser for each format. Each throws InputError, naming the place.

/// Also the events of `go test -json`. Names lose the `suffix`, such as "-8".
[[nodiscard]] Results read_go(std::string_view text, const std::string& source,
                              const std::string& suffix = "");
[[nodiscard]] bool is_go_json(std::string_view text);
/// The "-8" that GOMAXPROCS adds to every name; empty when they have no such ending in common.
[[nodiscard]] std::string go_suffix(const Results& results);
[[nodiscard]] Results read_google_benchmark(const json::Node& root);
[[nodiscard]] Results read_hyperfine(const json::Node& root);
[[nodiscard]] Results read_jmh(const json::Node& root);
[[nodiscard]] std::string jmh_name(const std::string& method, const std::string& mode,
                                   const std::map<std::string, std::string>& parameters,
                                   double threads);
[[nodiscard]] Results read_asv(const json::Node& root);
[[nodiscard]] Results read_mitata(const json::Node& root);
[[nodiscard]] Results read_pytest_codspeed(const json::Node& root);
/// The lines that benchmark.js makes of its results.
[[nodiscard]] Results read_benchmark_js(std::string_view text);
/// Its table. The slowest sample may have had a lazy start, so a process's mean can do without it.
[[nodiscard]] Results read_divan(std::string_view text, bool drops_slowest = false);
/// What Rust's `#[bench]` prints, with the `prefix` before each name.
[[nodiscard]] Results read_libtest(std::string_view text, const std::string& prefix = "");
[[nodiscard]] Results read_pyperf(const json::Node& root);
[[nodiscard]] Results read_pytest_benchmark(const json::Node& root);
/// Of version 4's --outputJson, or of version 5's JSON reporter.
[[nodiscard]] Results read_vitest(const json::Node& root);
/// Lists of `name`, `unit` and `value`, or Bencher Metric Format.
[[nodiscard]] Results read_named_values(std::span<const json::Node> roots);
[[nodiscard]] bool is_named_values(const json::Node& root);
/// A folder that Criterion wrote, a part of one, or a sample.json in it.
[[nodiscard]] Results read_criterion_folder(const fs::path& path);
[[nodiscard]] Results read_criterion_messages(std::string_view text, const std::string& source);

/// Any of them, told apart by content. The file may be gzipped.
[[nodiscard]] Results open_results(const fs::path& path);

/// Numbers the benchmarks that share a name: the first keeps it, and the next is "name #2".
class Namesakes {
 public:
  [[nodiscard]] std::string name_for(const std::string& name, const std::string& identity);

 private:
  std::map<std::string, std::map<std::string, std::size_t>> numbers_;
};

/// Why the decision's gates cannot judge the metric; empty when they can.
[[nodiscard]] std::string lacking_direction(const Scenario& scenario, const Metric& metric);

}  // namespace benchpair::formats
