#include "runner/frameworks/reach_survey.hpp"

#include <algorithm>
#include <cmath>

#include "common/artifact/gates.hpp"
#include "common/support/log.hpp"

namespace benchpair::frameworks {

using tuning::Subject;
using tuning::Subjects;

bool ReachSurvey::can_tell(const Launcher& launcher, const Scenario& record) {
  const ScenarioSpec& spec = launcher.spec();
  return goes_by_reach(record) && record.decision.layouts <= 1 && spec.prepare.empty() &&
         spec.commands.base == spec.commands.head &&
         launcher.folders().sides.base != launcher.folders().sides.head;
}

Dose ReachSurvey::once() const {
  // A process of several is given a time, however short, and not a count.
  return {
      .iterations = 1, .reading_ms = tuning_.manner.ignores_wall_time ? 1e-5 : 1, .is_brief = true};
}

std::map<std::string, reach::Touched> ReachSurvey::observe(std::span<Subject* const> subjects,
                                                           const std::vector<Side>& sides,
                                                           const DoseOf& dose_of, double seconds) {
  Orders orders;
  for (const Subject* subject : subjects) orders.push_back({subject->name, dose_of(*subject)});
  auto contacts = observer_.observe(sides, [&](Side side) {
    for (auto& [name, trace] : rig_.run_bare(side, orders, seconds))
      latest_[name] = std::move(trace);
  });
  std::map<std::string, reach::Touched> found;
  for (const Subject* subject : contacts ? subjects : subjects.first(0)) {
    reach::Touched own = contacts->of_all;
    bool is_known = true;
    for (const Side side : sides) {
      const std::string& name = rig_.find(side, subject->name)->name;
      own.merge(contacts->by_benchmark[name]);
      is_known &= !contacts->unknown.contains(name);
    }
    if (is_known || !own.empty()) found[subject->name] = std::move(own);
  }
  return found;
}

Subjects ReachSurvey::observe_each(const Subjects& subjects, const std::vector<Side>& sides,
                                   const DoseOf& dose_of, double seconds) {
  std::set<std::string> clear;
  const std::size_t step = tuning_.manner.shares_processes ? subjects.size() : 1;
  for (std::size_t start = 0; start < subjects.size(); start += step) {
    for (auto& [name, own] :
         observe(std::span(subjects).subspan(start, step), sides, dose_of, seconds)) {
      if (own.empty()) clear.insert(name);
      touched_[name].merge(own);
    }
  }
  return those(subjects, [&](const Subject& one) { return clear.contains(one.name); });
}

Subjects ReachSurvey::watch_head(const Subjects& subjects) {
  constexpr double kPatienceSeconds = 1;
  constexpr std::uint64_t kFewestCalls = 3;
  constexpr int kMostRounds = 4;
  // Some code runs only once in many calls, so each runs for as long as a sample would.
  const auto for_a_time = [&](const Subject& one) {
    return Dose{.reading_ms = reading_ms_of(tuning_.manner, one),
                .on_all_cpus = one.dose.on_all_cpus,
                .is_brief = true};
  };
  const auto by_count = [&](const Subject& one) {
    Dose dose = full_dose(tuning_.manner, one);
    dose.iterations = std::max(kFewestCalls, dose.iterations);
    dose.is_brief = true;
    return dose;
  };
  // Untimed work could make that endless.
  const bool is_hasty = tuning_.manner.ignores_wall_time;
  Subjects clear =
      observe_each(subjects, {Side::kHead}, for_a_time, is_hasty ? kPatienceSeconds : HUGE_VAL);
  std::set<const Subject*> sized;
  for (Subject* subject : clear) {
    if (size_briefly_from(tuning_, latest_[subject->name], *subject) ||
        !rig_.find(Side::kHead, subject->name)->takes_count)
      sized.insert(subject);
  }
  if (!tuning_.manner.shares_processes) {
    const Subjects again = those(subjects, [&](const Subject& one) {
      return !sized.contains(&one) && touched_[one.name].empty() && is_hasty;
    });
    size_briefly(tuning_, again);
    for (const Subject* subject : observe_each(again, {Side::kHead}, by_count))
      sized.insert(subject);
    return those(subjects,
                 [&](const Subject& one) { return sized.contains(&one) && !one.is_out_of_time; });
  }
  // One that is reached may have filled a cache for another, so the rest run again without it.
  for (std::size_t before = subjects.size(), round = 0; !clear.empty(); ++round) {
    if (clear.size() == before && (round > 0 || sized.size() == before)) break;
    before = clear.size();
    clear = round < kMostRounds ? observe_each(clear, {Side::kHead}, by_count) : Subjects();
  }
  return clear;
}

void ReachSurvey::survey_process(const Subjects& subjects) {
  const std::vector both{Side::kBase, Side::kHead};
  const auto briefly = [&](const Subject&) { return once(); };
  const bool is_shared = tuning_.manner.shares_processes;
  if (is_shared) {
    const Subjects clear = watch_head(observe_each(subjects, both, briefly));
    Orders orders;
    for (const Subject* subject : clear)
      orders.push_back({subject->name, {.reading_ms = subject->dose.reading_ms, .is_brief = true}});
    // A runtime's coverage has made them slower than they are.
    tuning::Traces plain = rig_.run_own_way(Side::kHead, orders);
    for (Subject* subject : clear) size_briefly_from(tuning_, plain[subject->name], *subject);
    unreached_.insert(clear.begin(), clear.end());
    return;
  }
  const auto in_order = observe(subjects, both, briefly, HUGE_VAL);
  Subjects clear = watch_head(subjects);
  const bool is_known = !in_order.empty();
  // What only the base touches, or only a benchmark that has run after others.
  reach::Touched unexplained = is_known ? in_order.begin()->second : reach::Touched();
  // Where nothing that differs runs, no benchmark can leave another anything new.
  const bool is_untouched = is_known && unexplained.empty() && clear.size() == subjects.size();
  for (const Subject* subject : subjects) {
    for (const std::size_t change : touched_[subject->name]) unexplained.erase(change);
  }
  for (Subject* subject : clear) {
    subject->ours.head = {latest_[subject->name].cost()};
    subject->is_independent = is_untouched;
  }
  if (!is_known || !unexplained.empty()) clear = observe_each(clear, both, briefly);
  unreached_.insert(clear.begin(), clear.end());
}

void ReachSurvey::run(const Subjects& subjects) {
  log::info(fmt::format(
      "finding which of {} the change reaches; expect about {:.0f} s",
      count_of(subjects.size(), "benchmark"),
      std::ceil((tuning_.manner.has_jit ? 0.5 : 0.08) * static_cast<double>(subjects.size()))));
  std::map<std::size_t, Subjects> by_process;
  for (Subject* subject : subjects)
    by_process[tuning_.manner.shares_processes ? 0 : rig_.find(Side::kHead, subject->name)->process]
        .push_back(subject);
  for (const auto& [process, own] : by_process) survey_process(own);
  for (Subject* subject : subjects) {
    subject->dose.is_brief = unreached_.contains(subject);
    if (subject->dose.is_brief) rig_.pass_through(subject->name);
  }
}

Reach ReachSurvey::record(std::span<const Subject> parts) const {
  std::vector<std::optional<reach::Touched>> touched;
  for (const Subject& part : parts) {
    const auto own = touched_.find(part.name);
    const bool is_known = own != touched_.end() && (part.dose.is_brief || !own->second.empty());
    touched.push_back(is_known ? std::optional(own->second) : std::nullopt);
  }
  reach::Touched by_any;
  for (const auto& [name, own] : touched_) by_any.insert(own.begin(), own.end());
  return observer_.changes().record(touched, by_any);
}

}  // namespace benchpair::frameworks
