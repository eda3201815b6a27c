#include <algorithm>

#include "common/formats/results.hpp"
#include "common/support/error.hpp"

namespace benchpair::formats {
namespace {

class GoReader {
 public:
  explicit GoReader(std::string suffix) : suffix_(std::move(suffix)) {}

  Results results{"Go"};

  /// False for the start of a result that has no end.
  bool read_line(std::string_view line) {
    Strings fields = split(line);
    if (fields.empty()) return true;
    if (fields[0] == "pkg:" && fields.size() > 1) {
      package_ = fields[1] + '.';
      results.begin_process();
    } else if (fields[0] == "Unit" && fields.size() > 2) {
      for (const Direction better : {Direction::kLower, Direction::kHigher}) {
        if (std::ranges::count(fields, fmt::format("better={}", name_of(better))) > 0)
          declared_[fields[1]] = better;
      }
    } else if (const auto mark = std::ranges::find(fields, "---");
               fields.end() - mark > 2 && mark[2].starts_with("Benchmark")) {
      if (mark[1] == "FAIL:") results.fail(package_ + mark[2], "");
      if (mark[1] == "SKIP:") results.skip(package_ + mark[2]);
    } else if (fields[0] == "FAIL" && !line.starts_with(' ')) {
      results.fail(fields.size() > 1 ? fields[1] : "go test", "");
    } else if (is_name(fields[0])) {
      // What a benchmark prints lands between its name and its numbers.
      pending_ = package_ + fields[0];
      if (pending_.ends_with(suffix_)) pending_.resize(pending_.size() - suffix_.size());
      results.announce(pending_);
      fields.erase(fields.begin());
      return read_values(fields);
    } else if (!pending_.empty() && contains(line, "\t")) {
      read_values(fields);
    }
    return true;
  }

 private:
  static bool is_name(std::string_view word) {
    constexpr std::string_view kPrefix = "Benchmark";
    return word.starts_with(kPrefix) && (word.size() == kPrefix.size() ||
                                         word[kPrefix.size()] < 'a' || word[kPrefix.size()] > 'z');
  }

  [[nodiscard]] Quantity quantity_in(const std::string& unit) const {
    // Go's own rate, and a time for each row or the like, are shown as they were written.
    if (auto speed = speed_in(unit); speed && (unit.ends_with("/op") || !contains(unit, "/"))) {
      speed->name = unit;
      return *speed;
    }
    return {unit, unit == "B/op" ? "B" : unit, 1,
            declared_.contains(unit) ? declared_.at(unit) : direction_of(unit)};
  }

  /// A benchmark's time is its ns/op. Without that, it is the first of the next best kind.
  [[nodiscard]] std::vector<Quantity> quantities_in(const Strings& fields) const {
    std::vector<Quantity> quantities;
    for (std::size_t i = 2; i < fields.size(); i += 2) quantities.push_back(quantity_in(fields[i]));
    const auto rank = [](const Quantity& one) {
      return std::tuple(Metric{.unit = one.unit}.kind(), one.name != "ns/op",
                        !one.name.ends_with("/op"));
    };
    Quantity& best = *std::ranges::min_element(quantities, {}, rank);
    if (best.unit == "ms" && best.name.ends_with("/op")) {
      best.name = "time";
    } else {
      best.stands_for_time = Metric{.unit = best.unit}.is_speed();
    }
    return quantities;
  }

  bool read_values(const Strings& fields) {
    if (fields.size() < 3 || fields.size() % 2 == 0 || !parse_unsigned(fields[0])) return false;
    const std::vector<Quantity> quantities = quantities_in(fields);
    for (std::size_t i = 1; i < fields.size(); i += 2) {
      const Quantity& quantity = quantities[i / 2];
      const auto value = parse_number(fields[i]);
      if (value) results.add(pending_, quantity, *value, parse_number(fields[0]).value_or(0));
      if (quantity.name == "time" && value.value_or(-1) < 0)
        results.fail(pending_, fmt::format("its time, {}, is not a number", fields[i]));
    }
    pending_.clear();
    return true;
  }

  std::string suffix_;
  std::string package_;
  std::string pending_;
  std::map<std::string, Direction> declared_;
};

/// What `go test` would have printed. Packages run at once, and a line may take several events.
std::string output_in_events(std::string_view text, const std::string& source) {
  std::map<std::string, std::string> packages;
  const auto lines = split_lines(without_bom(text));
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (!trim(lines[i]).starts_with('{')) continue;
    const json::Document document(lines[i], fmt::format("{}, event {}", source, i + 1));
    packages[document.root()["Package"].text_or_empty()] +=
        document.root()["Output"].text_or_empty();
  }
  std::string output;
  for (const auto& [package, printed] : packages) output += printed;
  return output;
}

}  // namespace

bool is_go_json(std::string_view text) {
  const auto start = text.find('{');
  if (start == std::string_view::npos) return false;
  const auto event =
      json::Document::try_object(text.substr(start, text.find('\n', start) - start), "");
  return event && event->root().has("Action");
}

std::string go_suffix(const Results& results) {
  std::set<std::string> endings;
  for (const auto& observed : results.series()) {
    const auto dash = observed.benchmark.rfind('-');
    const bool has_one =
        dash != std::string::npos && parse_unsigned(observed.benchmark.substr(dash + 1));
    endings.insert(has_one ? observed.benchmark.substr(dash) : "");
  }
  return endings.size() == 1 ? *endings.begin() : "";
}

Results read_go(std::string_view text, const std::string& source, const std::string& suffix) {
  if (is_go_json(text))
    return read_go(output_in_events(text, source), source + ", in its output", suffix);
  GoReader reader(suffix);
  const auto lines = split_lines(without_bom(text));
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const bool is_cut = i + 1 == lines.size() && !text.ends_with('\n');
    const std::size_t known = reader.results.series().size();
    const bool whole = reader.read_line(lines[i]);
    // A unit that was cut, such as "ns/o", reads as a new one.
    const auto& series = reader.results.series();
    const auto is_cut_from = [&](const std::string& unit) {
      return unit != series.back().metric.quantity &&
             unit.starts_with(series.back().metric.quantity);
    };
    if (is_cut && (!whole || (series.size() > known &&
                              std::ranges::any_of(Strings{"ns/op", "B/op", "allocs/op", "MB/s"},
                                                  is_cut_from)))) {
      throw InputError("{}:{}: the file ends in the middle of a result; it is truncated", source,
                       i + 1);
    }
  }
  return std::move(reader.results);
}

}  // namespace benchpair::formats
