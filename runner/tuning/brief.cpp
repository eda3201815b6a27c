// The little that is done for benchmarks which are not reached.

#include <algorithm>
#include <cmath>

#include "common/checks/harness_figure.hpp"
#include "runner/tuning/tuning.hpp"

namespace benchpair::tuning {

namespace {

void begin_briefly(const Tuning& tuning, Subject& subject) {
  constexpr double kShareOfReading = 0.4;
  subject.dose.is_brief = true;
  subject.dose.reading_ms =
      reading_ms_of(tuning.manner, subject) * (tuning.manner.has_jit ? 1 : kShareOfReading);
  subject.dose.warm_ups = tuning.manner.has_jit ? 1 : 0;
}

/// The factor within which two figures are the same. Few benchmarks depend on another, so in a
/// large suite the usual gap shows the machine's noise.
double gap_of_noise(Readings gaps) {
  constexpr double kOnQuietMachine = 1.2;
  constexpr std::size_t kLargeSuite = 20;
  std::erase(gaps, HUGE_VAL);
  if (gaps.size() < kLargeSuite) return kOnQuietMachine;
  std::ranges::sort(gaps);
  return std::clamp(std::pow(gaps[3 * gaps.size() / 4], 2), kOnQuietMachine, kMostHarnessGap);
}

}  // namespace

bool size_briefly_from(const Tuning& tuning, const Trace& trace, Subject& subject) {
  // The first call may fill a cache, and take all the time.
  constexpr double kFewestCalls = 4;
  constexpr double kLongestStartMs = 200;
  constexpr double kMostProcessOverTimed = 10;
  begin_briefly(tuning, subject);
  if (subject.is_as_written) return true;
  size_from({{}, trace}, subject);
  const bool is_mostly_untimed =
      tuning.manner.ignores_wall_time &&
      trace.process_ms > kLongestStartMs + kMostProcessOverTimed * trace.timed_ms();
  return trace.calls() >= kFewestCalls && !is_mostly_untimed;
}

Dose full_dose(const Manner& manner, const Subject& subject) {
  Dose dose = subject.dose;
  const double factor = subject.is_mostly_untimed
                            ? 1
                            : std::max(1.0, reading_ms_of(manner, subject) / dose.reading_ms);
  dose.iterations = static_cast<std::uint64_t>(factor * static_cast<double>(dose.iterations));
  dose.reading_ms *= factor;
  dose.is_brief = false;
  return dose;
}

void size_briefly(const Tuning& tuning, const Subjects& subjects) {
  Tuning on_head = tuning;
  on_head.sides = {Side::kHead};
  for (Subject* subject : subjects) {
    begin_briefly(tuning, *subject);
    if (tuning.manner.ignores_wall_time && !subject->is_as_written)
      size_by_steps(on_head, *subject);
    if (subject->is_out_of_time || subject->is_mostly_untimed)
      tuning.bench.leave_out(subject->name);
  }
}

void find_independents(const Tuning& tuning, const Subjects& subjects) {
  constexpr int kLooks = 5;
  for (Subject* subject : subjects) subject->is_independent = true;
  for (const Side side : tuning.sides) {
    Subjects doubtful = those(subjects, [](const Subject& one) { return one.is_independent; });
    std::map<std::string, Readings> alone;
    std::map<std::string, Readings> in_suite;
    const auto gap_of = [&](const Subject& one) {
      return closest_factor(alone[one.name], in_suite[one.name]);
    };
    double same = 0;
    const auto note = [&](const Traces& traces, std::map<std::string, Readings>& figures) {
      for (const auto& [name, trace] : traces) figures[name].push_back(trace.cost());
      Readings gaps;
      for (const Subject* subject : doubtful) gaps.push_back(gap_of(*subject));
      if (same == 0) same = gap_of_noise(gaps);
      doubtful = those(doubtful, [&](const Subject& one) { return gap_of(one) > same; });
    };
    for (const Subject* subject : doubtful) alone[subject->name] = subject->ours.head;
    for (int look = 0; look < kLooks && !doubtful.empty(); ++look) {
      note(tuning.bench.run_suite(side, names_of(doubtful), kPassingMs), in_suite);
      Orders orders;
      for (const Subject* subject : doubtful)
        orders.push_back({subject->name, {.reading_ms = kPassingMs, .is_brief = true}});
      note(tuning.bench.run_own_way(side, orders), alone);
    }
    for (Subject* subject : doubtful) subject->is_independent = false;
  }
}

}  // namespace benchpair::tuning
