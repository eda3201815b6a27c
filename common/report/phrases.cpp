#include "common/report/phrases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "common/report/findings.hpp"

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

bool is_failure(const Finding& finding) {
  return weight_of(finding.cause).ground == Ground::kBroken;
}

/// What holds for only some of the scenario's parts names those.
void add_findings(const ScenarioResult& scenario, std::vector<Note>& notes) {
  std::map<std::pair<std::string, Shown>, std::set<std::size_t>> by_words;
  const std::string usual = pairing_reason(scenario);
  for (const auto& [part, choice] : scenario.pairings) {
    const std::string why = words_for(choice, scenario.decision.pairing);
    if (why != usual) by_words[{why, Shown::kInDetails}].insert(part);
  }
  const bool has_gated_row = std::ranges::count(scenario.endpoints, true, &Endpoint::gated) > 0;
  for (const auto& finding : scenario.findings) {
    // A row that is not gated bears no finding.
    if (is_told_in_rows(finding) && (has_gated_row || !finding.estimate.empty())) continue;
    Note note = words_for(finding);
    if (finding.part && !scenario.parts.empty()) {
      by_words[{note.text, note.shown}].insert(*finding.part);
    } else {
      notes.push_back(std::move(note));
    }
  }
  for (const auto& [words, parts] : by_words) {
    const auto& [text, shown] = words;
    Strings names;
    for (const std::size_t part : parts) names.push_back(scenario.parts.at(part));
    notes.push_back(names.size() == scenario.parts.size()
                        ? Note{text, "", shown}
                        : Note{text + "; that is for", join(names, ", "), shown});
  }
}

void add_note_on_text(const ScenarioFacts& scenario, std::vector<Note>& notes) {
  constexpr std::array kWords{
      "", "both sides ran the head's version of the benchmark files that differ:",
      "the base cannot run the head's benchmark files, so both sides ran the base's version of:",
      "no one version of the benchmark files serves both sides, so each ran its own:"};
  if (scenario.text != BenchmarkText::kSame)
    notes.push_back(
        {kWords.at(static_cast<std::size_t>(scenario.text)), join(scenario.edited_files, ", ")});
}

void add_notes_on_calibration(const ScenarioFacts& scenario, std::vector<Note>& notes) {
  Strings warmed;
  Strings in_context;
  for (const auto& [name, calibration] : scenario.calibrations) {
    if (calibration.warm_up_ms > 0)
      warmed.push_back(fmt::format("{} ({:.0f} ms)", name, std::ceil(calibration.warm_up_ms)));
    if (const Strings& context = calibration.context; !context.empty())
      in_context.push_back(fmt::format("{} (after {}{})", name, context.back(),
                                       context.size() > 1 ? " and others" : ""));
  }
  const auto add = [&](const char* text, const Strings& names) {
    if (!names.empty()) notes.push_back({text, join(names, ", "), Shown::kInDetails});
  };
  add("slower at first, and so warmed up in each process:", warmed);
  add("different alone, and so measured after what the suite runs first:", in_context);
  add("measured on all CPUs:", scenario.on_all_cpus);
}

Note note_on_drift(const ScenarioResult& scenario, const Sensitivity& sensitivity) {
  return {
      fmt::format("{} of {} attempts drifted and were retried; without them the verdict is {}, and "
                  "with them {}{}",
                  scenario.rejected_attempts, sensitivity.pairs,
                  name_of(sensitivity.verdict_without), name_of(sensitivity.verdict),
                  sensitivity.verdict == sensitivity.verdict_without ? " too"
                                                                     : ", so it cannot be trusted"),
      "", Shown::kInDetails};
}

Note note_on_unmeasured(const Strings& names) {
  constexpr std::size_t kMostNamed = 8;
  const std::size_t named = std::min(names.size(), kMostNamed);
  return {fmt::format("no benchmark runs {}:", count_of(names.size(), "changed function")),
          join(std::span(names).first(named), ", ") + (named < names.size() ? ", …" : "")};
}

bool suffers_from_noise(const ScenarioResult& scenario) {
  return std::ranges::any_of(scenario.endpoints, [](const Endpoint& endpoint) {
    return endpoint.doubt == Doubt::kNoise || endpoint.doubt == Doubt::kSize ||
           endpoint.doubt == Doubt::kDrift ||
           (endpoint.stable == false && endpoint.reservation != Reservation::kNone);
  });
}

}  // namespace

std::string method(const ScenarioResult& scenario) {
  if (scenario.added) return "added";
  if (scenario.decision.protocol() == Protocol::kUnpaired) return "saved results, unpaired";
  if (!scenario.endpoints.empty() && std::ranges::all_of(scenario.endpoints, &Endpoint::exact))
    return "exact";
  if (!scenario.endpoints.empty() &&
      std::ranges::all_of(scenario.endpoints, &Endpoint::is_spot_check))
    return "spot checks";
  if (scenario.corpus) return "corpus, " + count_of(scenario.corpus->replicates, "replicate");
  const bool lockstep = is_in_lockstep(scenario);
  std::size_t fewest = scenario.pairs;
  std::string noun = lockstep ? "lockstep pair" : "consecutive pair";
  for (const auto& endpoint : scenario.endpoints) {
    if (!endpoint.gated || endpoint.is_spot_check || endpoint.heap) continue;
    fewest = std::min(fewest, endpoint.pairs);
    if (endpoint.lockstep != lockstep) noun = "pair";
  }
  return fmt::format("{}, {}{}{}", name_of(scenario.decision.protocol()),
                     fewest < scenario.pairs ? fmt::format("{} to ", fewest) : "",
                     count_of(scenario.pairs, noun),
                     scenario.layouts > 1 ? ", " + count_of(scenario.layouts, "layout") : "");
}

bool is_in_lockstep(const ScenarioResult& scenario) {
  const auto count = std::ranges::count_if(scenario.pairings,
                                           [](const auto& part) { return part.second.lockstep; });
  return count > 0 && 2 * count >= std::ssize(scenario.pairings);
}

std::string pairing_reason(const ScenarioResult& scenario) {
  if (scenario.pairs == 0 && scenario.ground == Ground::kBroken) return "";
  const bool lockstep = is_in_lockstep(scenario);
  for (const auto& [part, choice] : scenario.pairings) {
    if (choice.lockstep == lockstep) return words_for(choice, scenario.decision.pairing);
  }
  return "";
}

std::map<std::string, Strings> unmatched(const ScenarioFacts& scenario) {
  std::map<std::string, Strings> names;
  for (const auto& benchmark : scenario.unmatched) {
    const Presence presence =
        benchmark.presence == Presence::kSkippedByHead ? Presence::kSkipped : benchmark.presence;
    names[std::string(name_of(presence))].push_back(benchmark.name);
  }
  return names;
}

Strings unmeasured(const Analysis& analysis) {
  std::set<std::string> changed;
  std::set<std::string> run;
  for (const auto& scenario : analysis.scenarios) {
    const auto& [changes, touched, is_view] = scenario.reach;
    const bool is_blind =
        std::ranges::none_of(touched, [](const auto& part) { return part.has_value(); });
    for (const auto& change : changes) {
      if (change.is_function && !is_blind) changed.insert(change.name);
    }
    for (const auto& part : touched) {
      for (const std::size_t change : part.value_or(std::vector<std::size_t>()))
        run.insert(changes.at(change).name);
    }
  }
  Strings names;
  std::ranges::set_difference(changed, run, std::back_inserter(names));
  return names;
}

Strings failures(const Findings& findings) {
  Strings messages;
  for (const auto& finding : findings) {
    if (is_failure(finding)) messages.push_back(plain(words_for(finding)));
  }
  return messages;
}

std::vector<Note> notes(const ScenarioResult& scenario) {
  const bool has_failed = scenario.ground == Ground::kBroken;
  std::vector<Note> all;
  for (const auto& note : scenario.notes)
    all.push_back({"", note, has_failed ? Shown::kInDetails : Shown::kAlways});
  for (const auto& note : scenario.method) all.push_back({"", note, Shown::kInDetails});
  add_note_on_text(scenario, all);
  // Beside the cause of a failure, a count of missing samples is noise.
  if (has_failed) return all;
  if (scenario.role == Role::kUnknownToPolicy)
    return {{"the policy does not have this scenario, so it is not gated"}};
  if (scenario.added)
    all.push_back(
        {"added: the base cannot run it, so the head was measured alone and is not gated"});
  add_findings(scenario, all);
  add_notes_on_calibration(scenario, all);
  if (scenario.sensitivity && scenario.is_sampled_as_declared())
    all.push_back(note_on_drift(scenario, *scenario.sensitivity));
  if (scenario.role == Role::kReportedByPolicy)
    all.push_back({fmt::format("the policy only reports this scenario; its own verdict would be {}",
                               name_of(ruling_for(scenario.own_ground).verdict))});
  return all;
}

std::vector<Note> warnings(const Analysis& analysis) {
  std::vector<Note> all;
  for (const auto& text : analysis.remarks.warnings) all.push_back({"", text});
  for (const auto& text : analysis.remarks.noise) all.push_back({"", text, Shown::kWithNoise});
  for (const auto& text : analysis.remarks.method) all.push_back({"", text, Shown::kInDetails});
  for (const auto& finding : analysis.findings) {
    if (!is_failure(finding)) all.push_back(words_for(finding));
  }
  return all;
}

std::vector<Note> remarks(const ScenarioResult& scenario) {
  std::vector<Note> all;
  for (auto& failure : failures(scenario.findings))
    all.push_back({.untrusted = std::move(failure)});
  if (scenario.role == Role::kReportOnly && scenario.verdict() > Verdict::kPass && all.empty())
    all.push_back({"the suite only reports this scenario, so it does not set the exit code"});
  if (scenario.corpus) add_corpus_remarks(*scenario.corpus, all);
  if (std::string why = pairing_reason(scenario); !why.empty())
    all.push_back({std::move(why), "", Shown::kInDetails});
  std::ranges::move(notes(scenario), std::back_inserter(all));
  const auto has = [&](Cause cause) {
    return std::ranges::count(scenario.findings, cause, &Finding::cause) > 0;
  };
  for (const auto& [reason, names] : unmatched(scenario)) {
    const bool is_told = reason == "excluded" ||
                         (reason == "out-of-time" && has(Cause::kOutOfTime)) ||
                         (reason != "added" && (has(Cause::kDropped) || has(Cause::kIncomparable)));
    all.push_back(
        {count_of(names.size(), "benchmark") + " not compared:", reason + ": " + join(names, ", "),
         is_told ? Shown::kInDetails : Shown::kAlways});
  }
  return all;
}

std::vector<Remark> remarks(const Analysis& analysis, bool for_details) {
  const bool is_noisy = std::ranges::any_of(analysis.scenarios, suffers_from_noise);
  const auto belongs = [&](const Note& note) {
    return for_details !=
           (note.shown == Shown::kAlways || (note.shown == Shown::kWithNoise && is_noisy));
  };
  std::set<std::string> titles;
  std::map<std::string, std::set<std::string>> subjects;
  for (const auto& scenario : analysis.scenarios) {
    titles.insert(title(scenario));
    for (const auto& note : remarks(scenario)) subjects[plain(note)].insert(title(scenario));
  }
  std::vector<Remark> found;
  for (const auto& failure : for_details ? Strings{} : failures(analysis.findings))
    found.push_back({"failed", "", {.untrusted = failure}});
  std::set<std::pair<std::string, std::string>> said;
  for (const auto& scenario : analysis.scenarios) {
    for (auto& note : remarks(scenario)) {
      const bool is_of_all = subjects[plain(note)].size() == titles.size();
      const std::string name = is_of_all ? "" : title(scenario);
      const bool has_failed = std::ranges::count(failures(scenario.findings), note.untrusted) > 0;
      if (belongs(note) && said.emplace(name, plain(note)).second)
        found.push_back({has_failed ? "failed" : "note", name, std::move(note)});
    }
  }
  std::ranges::stable_sort(found, {}, [](const Remark& one) { return one.heading != "failed"; });
  if (const Strings names = unmeasured(analysis); !names.empty() && !for_details)
    found.push_back({"note", "", note_on_unmeasured(names)});
  for (const auto& warning : warnings(analysis)) {
    if (belongs(warning)) found.push_back({for_details ? "note" : "warning", "", warning});
  }
  return found;
}

bool is_lone_check(const Endpoint& endpoint) {
  return endpoint.kind == Kind::kRatio && !endpoint.stands_for && !endpoint.interval &&
         !endpoint.heap;
}

std::string label(const Endpoint& endpoint) {
  const bool unit_is_shown = endpoint.unit.empty() || endpoint.measures == MetricKind::kTime ||
                             endpoint.unit == "B" || contains(endpoint.name, endpoint.unit);
  return unit_is_shown ? endpoint.name : fmt::format("{} ({})", endpoint.name, endpoint.unit);
}

std::string title(const ScenarioResult& scenario) {
  return scenario.source.empty() ? scenario.name
                                 : fmt::format("{}: {}", scenario.source, scenario.name);
}

}  // namespace benchpair::report
