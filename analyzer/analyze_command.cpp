#include "analyzer/analyze_command.hpp"

#include <unistd.h>

#include "analyzer/csv.hpp"
#include "analyzer/folded.hpp"
#include "analyzer/history/render.hpp"
#include "analyzer/html/report.hpp"
#include "analyzer/junit.hpp"
#include "common/analysis/analyze.hpp"
#include "common/formats/open.hpp"
#include "common/formats/results.hpp"
#include "common/json/document.hpp"
#include "common/report/json.hpp"
#include "common/report/markdown.hpp"
#include "common/report/text.hpp"
#include "common/suite/setting.hpp"
#include "common/support/log.hpp"
#include "schemas/schemas.hpp"

namespace benchpair {
namespace {

constexpr const char* kFormats = "text|json|markdown|html|csv|junit|folded";

std::string render(const AnalyzedRuns& analyzed, const std::string& format,
                   const cli::Arguments& arguments) {
  const Analysis& analysis = analyzed.analysis;
  if (format == "markdown") return report::markdown(analysis);
  if (format == "html") return html::report_page(analyzed);
  if (format == "csv")
    return arguments.has("raw") ? report::csv_of_samples(analyzed) : report::csv(analysis);
  if (format == "junit") return report::junit(analysis);
  if (format == "folded") return report::folded(analyzed);
  if (format == "json") {
    std::string text = report::json(analysis);
    json::Document(text, "the analysis").validate(schemas::analysis());
    return text;
  }
  return report::text(analysis,
                      {.colour = !arguments.has("output") && log::wants_colour(STDOUT_FILENO),
                       .verbose = arguments.has("verbose")});
}

/// Saved results have no decision of their own, so flags may give one.
void apply_decision_flags(const cli::Arguments& arguments, Scenario& scenario) {
  if (scenario.decision.protocol() != Protocol::kUnpaired) {
    arguments.forbid({"threshold", "gate"},
                     "is for saved results: an artifact is judged by the decision that it declared "
                     "before sampling");
  }
  if (arguments.has("threshold"))
    scenario.decision.threshold =
        Setting(toml::value(arguments.text("threshold")), "threshold").fraction();
  if (arguments.has("gate")) scenario.decision.gates.clear();
  for (const auto& metric : arguments.all("gate"))
    scenario.decision.gates.push_back(Gate::of_text(metric));
  for (const auto& metric : scenario.metrics) {
    if (const std::string lack = formats::lacking_direction(scenario, metric); !lack.empty())
      throw InputError("--gate: {}", lack);
  }
}

std::vector<Run> open_runs(const cli::Arguments& arguments) {
  std::vector<Run> runs;
  if (arguments.has("base") || arguments.has("head")) {
    if (!arguments.operands().empty())
      throw InputError("--base and --head cannot be combined with artifacts");
    runs.push_back({arguments.text("head"),
                    formats::open_saved(arguments.required("base"), arguments.required("head"))});
  }
  for (const auto& file : arguments.operands())
    runs.push_back({file, formats::open_artifact(file)});
  if (runs.empty()) throw InputError("name an artifact to analyze; see bench-analyze --help");
  for (auto& run : runs) {
    for (auto& scenario : run.artifact.scenarios) apply_decision_flags(arguments, scenario);
  }
  return join_shards(std::move(runs));
}

int show_history(const cli::Arguments& arguments) {
  arguments.forbid({"base", "head", "threshold", "gate"}, "cannot be combined with --history");
  const std::string format = arguments.choice("format", "text|json|html");
  const history::History trends = history::read_history(arguments.operands());
  const auto render_as = format == "json" ? history::as_json : history::as_text;
  write_result(arguments.text("output"),
               format == "html" ? history::as_html(trends) : render_as(trends));
  return kExitPass;
}

int analyze_files(const cli::Arguments& arguments) {
  const std::string format = arguments.choice("format", kFormats);
  if (format != "csv") arguments.forbid({"raw"}, "needs --format csv");
  if (arguments.has("history")) return show_history(arguments);
  AnalyzedRuns analyzed{open_runs(arguments)};
  Evidence evidence;
  for (const auto& run : analyzed.runs)
    append(evidence, examine(run), analyzed.runs.size() > 1 ? run.name : "");
  analyzed.analysis = judge(std::move(evidence), {.report_only = arguments.has("report-only")});
  write_result(arguments.text("output"), render(analyzed, format, arguments));
  return analyzed.analysis.exit_code;
}

}  // namespace

cli::Command analyze_command() {
  return {"bench-analyze",
          "Recompute every statistic and verdict from raw benchmark artifacts.",
          {"ARTIFACT... [OPTION...]", "--base FILE --head FILE [OPTION...]",
           "--history ARTIFACT|FOLDER... [OPTION...]"},
          {{"format", kFormats, "The form of the report (default: text)"},
           {"output", "FILE", "Write the report here, not to standard output"},
           {"verbose", "", "With --format text: also show every metric, and how it was measured"},
           {"raw", "", "With --format csv: one row for each raw reading"},
           {"report-only", "", "Exit 0 after a regression or an inconclusive result"},
           {"base", "FILE", "The base's results, as another tool saved them"},
           {"head", "FILE", "The head's"},
           {"threshold", "PERCENT", "For saved results: the slowdown that counts (default: 10%)"},
           {"gate", "METRIC",
            "For saved results: a metric that decides (default: time), perhaps with :higher or "
            ":lower; may be repeated"},
           {"history", "", "Show each scenario's trend over archived runs"}}};
}

int analyzer_main(const Strings& words) {
  return cli::dispatch(analyze_command(), words, analyze_files);
}

}  // namespace benchpair
