#include "runner/compare/delivery.hpp"

#include <unistd.h>

#include "common/analysis/analyze.hpp"
#include "common/artifact/serialize.hpp"
#include "common/report/text.hpp"
#include "common/support/inert.hpp"
#include "common/support/log.hpp"
#include "runner/compare/provenance.hpp"
#include "runner/compare/secrets.hpp"

namespace benchpair {

fs::path reports_folder() {
  fs::path folder = "reports/benchmarks";
  require_writable(folder / ".gitignore");
  if (fs::is_empty(folder)) write_file(folder / ".gitignore", "*\n");
  return folder;
}

fs::path artifact_path(const cli::Arguments& arguments) {
  if (!arguments.has("output"))
    return reports_folder() / fmt::format("{}-{}.json", time_now_as("%Y%m%dT%H%M%SZ"), getpid());
  require_writable(arguments.required("output"));
  return arguments.text("output");
}

Saved save_artifact(const Artifact& artifact, const fs::path& path) {
  const std::string bytes = write_artifact(
      artifact, [](std::string_view text) { return known_secrets().fit_to_publish(text); });
  const std::string name = fmt::format("benchpair-{}-{}", getpid(), path.filename().string());
  Saved saved;
  for (const fs::path& place : {path, fs::path(environment_value("TMPDIR", "/tmp")) / name,
                                cache_folder() / name, fs::path("/var/tmp") / name}) {
    // A draft may be there from a moment when the disk was full.
    if (std::error_code absent; !saved.path.empty()) {
      fs::remove(place, absent);
      continue;
    }
    try {
      write_file(place, bytes);
      saved.path = place;
    } catch (const RunError& error) {
      if (saved.problem.empty()) saved.problem = error.what();
    }
  }
  return saved;
}

int deliver(const Artifact& artifact, const fs::path& path, const cli::Arguments& arguments) {
  const auto [place, problem] = save_artifact(artifact, path);
  if (problem.empty()) {
    log::info("wrote " + path.string());
  } else {
    log::error(problem + (place.empty() ? "; no other place has room for the samples either"
                                        : "; the samples are in " + place.string() + " instead"));
  }
  const Analysis analysis = analyze(artifact, {.report_only = arguments.has("report-only")});
  write_result({}, censored(report::text(
                       analysis, {log::wants_colour(STDOUT_FILENO), arguments.has("verbose")})));
  return artifact.complete && problem.empty() ? analysis.exit_code : kExitFailure;
}

}  // namespace benchpair
