#pragma once

// What a benchmark framework measured on one side, for saved results and paired runs alike.

#include <set>

#include "common/artifact/artifact.hpp"
#include "common/files/files.hpp"
#include "common/json/document.hpp"

namespace benchpair::formats {

struct Observed {
  std::string benchmark;
  /// A time is named as its benchmark and has the quantity "time". Others add their quantity.
  Metric metric;
  /// The readings of each process, in the metric's unit.
  std::vector<Readings> processes;
  /// The calls behind all readings, where the framework says; and the sum over them.
  double calls = 0;
  double total = 0;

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
  Direction better = Direction::kLower;
};

/// Milliseconds in "ns", "us", "ms", "s", "second" and the like.
[[nodiscard]] std::optional<double> milliseconds_in(std::string_view unit);
/// A time in the unit that the node names.
[[nodiscard]] Quantity time_in(const json::Node& unit, std::string name = "time");

class Results {
 public:
  explicit Results(std::string format) : format_(std::move(format)) {}

  /// Later values from the benchmark count as another process's.
  void begin_process() { ++process_; }
  /// Passes over a value that is negative or not finite, which no ratio can be taken of.
  /// It is the mean of `calls` calls, if that is known.
  void add(const std::string& benchmark, const Quantity& quantity, double value, double calls = 0);
  void skip(const std::string& benchmark) { skipped_.insert(benchmark); }
  /// Keeps the first failure.
  void fail(const std::string& benchmark, const std::string& cause);

  [[nodiscard]] const std::string& format() const { return format_; }
  /// In the file's order.
  [[nodiscard]] const std::vector<Observed>& series() const { return series_; }
  [[nodiscard]] const Observed* find(const std::string& metric) const;
  [[nodiscard]] const std::set<std::string>& skipped() const { return skipped_; }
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
  std::string failure_;
  int process_ = 0;
};

// One parser for each format. Each throws InputError, naming the place.

[[nodiscard]] Results read_go(std::string_view text, const std::string& source);
[[nodiscard]] Results read_google_benchmark(const json::Node& root);
[[nodiscard]] Results read_hyperfine(const json::Node& root);
[[nodiscard]] Results read_jmh(const json::Node& root);
[[nodiscard]] Results read_pyperf(const json::Node& root);
[[nodiscard]] Results read_pytest_benchmark(const json::Node& root);
/// A folder that Criterion wrote, a part of one, or a sample.json in it.
[[nodiscard]] Results read_criterion_folder(const fs::path& path);
[[nodiscard]] Results read_criterion_messages(std::string_view text, const std::string& source);

/// Any of them, told apart by content. The file may be gzipped.
[[nodiscard]] Results open_results(const fs::path& path);

/// Adds the benchmarks that were skipped, or that only one side has, to the scenario's lists.
void list_unmatched(const Results& base, const Results& head, Scenario& scenario);

}  // namespace benchpair::formats
