#include "runner/sampling/protocols.hpp"

#include <list>

#include "common/support/inert.hpp"
#include "common/support/log.hpp"
#include "runner/sampling/fixed_schedule.hpp"
#include "runner/sampling/sequential_schedule.hpp"

namespace benchpair {
namespace {

/// A scenario that is being measured.
struct Underway {
  Underway(const Task& task, std::size_t place, std::string name, Ledger& ledger)
      : index(place),
        record(*task.record),
        title(std::move(name)),
        sampler(task.make_sampler()),
        collector(record, *sampler, ledger) {}

  std::size_t index;
  Scenario& record;
  std::string title;
  std::shared_ptr<Sampler> sampler;
  Collector collector;
  /// That of the parts that are reached, and that of those whose spot check looked worse.
  std::list<SequentialSchedule> schedules;

  void run_sequential(const Task& task, Progress& progress) {
    constexpr double kSecondsForSpotCheck = 0.05;
    const auto gets_spot_check = [&](const Track& track) {
      return is_unreached(record, track.index);
    };
    const auto measure = [&](const Tracks& tracks, std::size_t checks_to_come) {
      if (tracks.empty()) return;
      schedules.emplace_back(collector, tracks, task.seed, task.budget_stretches)
          .run(progress, kSecondsForSpotCheck * static_cast<double>(checks_to_come));
      sampler->review(record);
    };
    const Tracks unreached = those(collector.tracks(), gets_spot_check);
    measure(those(collector.tracks(), std::not_fn(gets_spot_check)), unreached.size());
    measure(record.reach.is_past_spot_checks ? unreached : collector.spot_check(unreached), 0);
    schedules.remove_if([](const SequentialSchedule& schedule) { return !schedule.is_open(); });
  }
};

template <typename Work>
Failure record_failure_of(Scenario& record, Work work) {
  const auto note = [&](std::string_view message) {
    record.failure = message.substr(0, message.find('\n'));
    log::error(fmt::format("scenario {}: {}", quote(record.name), message));
  };
  try {
    work();
    return Failure::kNone;
  } catch (const InputError& error) {
    // The suite has been read, so the input is something that this scenario's processes left.
    note(error.what());
    return Failure::kOther;
  } catch (const RunError& error) {
    note(error.what());
    const bool is_sides = dynamic_cast<const SideFailure*>(&error) != nullptr;
    return is_sides && record.pairs.size() <= 1 ? Failure::kSideAtOnce : Failure::kOther;
  }
}

}  // namespace

std::vector<Failure> collect(const std::vector<Task>& tasks, Ledger& ledger) {
  std::vector<Failure> failures(tasks.size());
  std::list<Underway> open;
  double spare_seconds = 0;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    Scenario& record = *tasks[i].record;
    const std::string place =
        tasks.size() > 1 ? fmt::format(" ({} of {})", i + 1, tasks.size()) : "";
    const std::string title = record.name + place;
    failures[i] = record_failure_of(record, [&] {
      std::list<Underway> one;
      Progress progress(title, tasks[i].activity);
      Underway& sampling = one.emplace_back(tasks[i], i, title, ledger);
      const bool has_no_room =
          std::ranges::count(record.benchmarks, Presence::kOutOfTime, &Benchmark::presence) > 0;
      if (record.parts.empty() && (has_no_room || record.slice.index > 1)) return;
      if (!stops_by_part(record)) {
        run_fixed_schedule(sampling.collector, progress);
        sampling.sampler->review(record);
        return;
      }
      sampling.run_sequential(tasks[i], progress);
      spare_seconds +=
          record.decision.as<SequentialRules>().budget_seconds - sampling.collector.seconds();
      if (!sampling.schedules.empty()) open.splice(open.end(), one);
    });
    // The next scenario may take long to start.
    if (i + 1 < tasks.size()) ledger.save_if_cheap();
  }
  for (; !open.empty() && spare_seconds > 0; open.pop_front()) {
    Underway& sampling = open.front();
    const double before = sampling.collector.seconds();
    failures[sampling.index] = record_failure_of(sampling.record, [&] {
      Progress progress(sampling.title);
      for (auto& schedule : sampling.schedules)
        schedule.extend(progress, before + spare_seconds / static_cast<double>(open.size()));
      sampling.sampler->review(sampling.record);
    });
    spare_seconds -= sampling.collector.seconds() - before;
  }
  return failures;
}

}  // namespace benchpair
