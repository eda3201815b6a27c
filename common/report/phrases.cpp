#include "common/report/phrases.hpp"

#include <algorithm>
#include <set>

namespace benchpair::report {
namespace {

void add_corpus_remarks(const CorpusResult& corpus, std::vector<Note>& notes) {
  notes.push_back({fmt::format("speed of the head: {}; equivalence within ×{}: {}", corpus.speed,
                               corpus.equivalence_margin, corpus.equivalence)});
  Strings reasons;
  std::uint64_t left_out = 0;
  for (const auto& [reason, count] : corpus.check.left_out) {
    reasons.push_back(fmt::format("{} {}", count, reason));
    left_out += count;
  }
  notes.push_back({fmt::format("{} of {} distinct inputs were left out{}", left_out,
                               corpus.check.inputs, reasons.empty() ? "" : ":"),
                   join(reasons, ", ")});
  notes.push_back(
      {"each distinct input counts once, however often it occurs, and the result speaks for this "
       "corpus alone",
       "", Shown::kInDetails});
}

bool suffers_from_noise(const ScenarioResult& scenario) {
  return std::ranges::any_of(scenario.endpoints, [](const Endpoint& endpoint) {
    return endpoint.doubt == Doubt::kNoise || endpoint.doubt == Doubt::kSize ||
           endpoint.doubt == Doubt::kDrift ||
           (endpoint.stable == false && !endpoint.reason.empty());
  });
}

}  // namespace

std::string method(const ScenarioResult& scenario) {
  if (scenario.added) return "added";
  if (scenario.protocol == Protocol::kUnpaired) return "saved results, unpaired";
  if (!scenario.endpoints.empty() && std::ranges::all_of(scenario.endpoints, &Endpoint::exact))
    return "exact";
  if (scenario.corpus) return "corpus, " + count_of(scenario.corpus->replicates, "replicate");
  std::size_t fewest = scenario.pairs;
  std::string noun = scenario.lockstep ? "lockstep pair" : "consecutive pair";
  for (const auto& endpoint : scenario.endpoints) {
    if (!endpoint.gated) continue;
    fewest = std::min(fewest, endpoint.pairs);
    if (endpoint.lockstep != scenario.lockstep) noun = "pair";
  }
  return fmt::format("{}, {}{}{}", name_of(scenario.protocol),
                     fewest < scenario.pairs ? fmt::format("{} to ", fewest) : "",
                     count_of(scenario.pairs, noun),
                     scenario.layouts > 1 ? ", " + count_of(scenario.layouts, "layout") : "");
}

std::vector<Note> remarks(const ScenarioResult& scenario) {
  std::vector<Note> notes;
  if (!scenario.failure.empty()) notes.push_back({.untrusted = scenario.failure});
  if (scenario.report_only && scenario.verdict > Verdict::kPass && scenario.failure.empty())
    notes.push_back({"the suite only reports this scenario, so it does not set the exit code"});
  if (scenario.corpus) add_corpus_remarks(*scenario.corpus, notes);
  if (!scenario.pairing_reason.empty())
    notes.push_back({scenario.pairing_reason, "", Shown::kInDetails});
  notes.insert(notes.end(), scenario.notes.begin(), scenario.notes.end());
  for (const auto& [reason, names] : scenario.unmatched) {
    notes.push_back(
        {count_of(names.size(), "benchmark") + " not compared:", reason + ": " + join(names, ", "),
         reason == "excluded" ? Shown::kInDetails : Shown::kAlways});
  }
  return notes;
}

std::vector<Remark> remarks(const Analysis& analysis, bool for_details) {
  const bool is_noisy = std::ranges::any_of(analysis.scenarios, suffers_from_noise);
  const auto belongs = [&](const Note& note) {
    return for_details !=
           (note.shown == Shown::kAlways || (note.shown == Shown::kWithNoise && is_noisy));
  };
  std::map<std::string, std::set<const ScenarioResult*>> subjects;
  for (const auto& scenario : analysis.scenarios) {
    for (const auto& note : remarks(scenario)) subjects[plain(note)].insert(&scenario);
  }
  std::vector<Remark> found;
  for (const auto& failure : for_details ? Strings{} : analysis.failures)
    found.push_back({"failed", "", {.untrusted = failure}});
  std::set<std::pair<std::string, std::string>> said;
  for (const auto& scenario : analysis.scenarios) {
    for (auto& note : remarks(scenario)) {
      const bool is_of_all = subjects[plain(note)].size() == analysis.scenarios.size();
      const std::string name = is_of_all ? "" : title(scenario);
      const bool is_failure = !scenario.failure.empty() && note.untrusted == scenario.failure;
      if (belongs(note) && said.emplace(name, plain(note)).second)
        found.push_back({is_failure ? "failed" : "note", name, std::move(note)});
    }
  }
  std::ranges::stable_sort(found, {}, [](const Remark& one) { return one.heading != "failed"; });
  for (const auto& warning : analysis.warnings) {
    if (belongs(warning)) found.push_back({for_details ? "note" : "warning", "", warning});
  }
  return found;
}

bool is_lone_check(const Endpoint& endpoint) {
  return endpoint.kind == Kind::kRatio && !endpoint.stands_for && !endpoint.interval;
}

std::string plain(const Note& note) {
  return note.text + (note.text.empty() || note.untrusted.empty() ? "" : " ") + note.untrusted;
}

std::string label(const Endpoint& endpoint) {
  const bool unit_is_shown = endpoint.unit.empty() || endpoint.unit == "ms" ||
                             endpoint.unit == "B" || contains(endpoint.name, endpoint.unit);
  return unit_is_shown ? endpoint.name : fmt::format("{} ({})", endpoint.name, endpoint.unit);
}

std::string title(const ScenarioResult& scenario) {
  return scenario.source.empty() ? scenario.name
                                 : fmt::format("{}: {}", scenario.source, scenario.name);
}

}  // namespace benchpair::report
