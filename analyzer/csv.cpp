#include "analyzer/csv.hpp"

#include "common/report/phrases.hpp"
#include "common/support/inert.hpp"

namespace benchpair::report {
namespace {

std::string cell(std::string_view text) {
  std::string line = one_line(text, text.size());
  // A spreadsheet would run it as a formula.
  if (trim(line).find_first_of("=+-@") == 0) line.insert(0, "'");
  // At the start of a line, "::" would be a workflow command.
  return line.find_first_of(",\";") == std::string::npos && !contains(line, "::")
             ? line
             : '"' + replace_all(line, "\"", "\"\"") + '"';
}

std::string number(std::optional<double> value) {
  return value ? fmt::format("{}", *value) : "";
}

std::string endpoint_cells(const Endpoint& endpoint) {
  const auto& interval = endpoint.interval;
  std::string row = fmt::format(
      "{},{},{},{},{},{},{},{}", cell(endpoint.name), name_of(endpoint.kind), endpoint.gated,
      name_of(endpoint.verdict()), cell(endpoint.unit), number(endpoint.estimate),
      interval ? fmt::format("{},{}", interval->low, interval->high) : ",", number(endpoint.limit));
  for (const Side side : kSides) {
    const auto& summary = endpoint.sides[side];
    row += summary ? fmt::format(",{},{},{},{}", summary->median, summary->mean, summary->sd,
                                 summary->p95)
                   : ",,,,";
  }
  return row;
}

}  // namespace

std::string csv(const Analysis& analysis) {
  std::string text =
      "scenario,scenario_verdict,pairs,endpoint,kind,gated,verdict,unit,estimate,low,high,limit,"
      "base_median,base_mean,base_sd,base_p95,head_median,head_mean,head_sd,head_p95\n";
  for (const auto& scenario : analysis.scenarios) {
    for (const auto& endpoint : scenario.endpoints) {
      text += fmt::format("{},{},{},{}\n", cell(title(scenario)), name_of(scenario.verdict()),
                          scenario.pairs, endpoint_cells(endpoint));
    }
  }
  return text;
}

std::string csv_of_samples(const AnalyzedRuns& analyzed) {
  std::string text =
      "scenario,pair,phase,trial,first,lockstep,rejected,side,metric,unit,value,layout,as_read\n";
  const auto scenarios = analyzed.scenarios();
  for (std::size_t i = 0; i < scenarios.size(); ++i) {
    const std::string name = cell(title(analyzed.analysis.scenarios[i]));
    std::size_t index = 0;
    for (const auto& pair : scenarios[i]->pairs) {
      const std::string start =
          fmt::format("{},{},{},{},{},{},{}", name, index++, name_of(pair.phase), pair.trial,
                      name_of(pair.first), pair.lockstep, name_of(pair.rejected));
      for (const Side side : kSides) {
        const Sample sample = pair.samples[side].value_or(Sample{});
        for (std::size_t place = 0; place < sample.values.size(); ++place) {
          const Metric& metric = scenarios[i]->metrics[sample.first_metric + place];
          auto as_read = sample.values[place].begin();
          for (const double value : sample.real(place))
            text += fmt::format("{},{},{},{},{},{},{}\n", start, name_of(side), cell(metric.name),
                                cell(metric.unit), value, pair.layout, *as_read++);
        }
      }
    }
  }
  return text;
}

}  // namespace benchpair::report
