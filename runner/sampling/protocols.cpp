#include "runner/sampling/protocols.hpp"

#include <list>

#include "common/analysis/sequential.hpp"
#include "common/analysis/trials.hpp"
#include "common/stats/random.hpp"
#include "common/support/inert.hpp"
#include "common/support/log.hpp"
#include "runner/sampling/collector.hpp"
#include "runner/sampling/progress.hpp"

namespace benchpair {
namespace {

Side first_at(std::size_t index) {
  return index % 2 == 0 ? Side::kBase : Side::kHead;
}

/// One scenario's way through its protocol. Each step follows from the collector's counts alone,
/// so a fall-back to consecutive pairs restarts the protocol by itself.
class Schedule {
 public:
  Schedule(const Task& task, std::string title)
      : task_(task),
        title_(std::move(title)),
        decision_(task.record->decision),
        sampler_(task.make_sampler()),
        collector_(*task.record, *sampler_),
        order_(task.seed, "order " + task.record->name) {}

  /// Samples until the protocol is done. A sequential one may use `seconds` in all.
  void run(double seconds) {
    constexpr std::size_t kTrialsWarmUps = 5;
    Progress progress(title_);
    if (collector_.record().pairs.empty())
      collector_.warm_up(decision_.protocol() == Protocol::kTrials ? kTrialsWarmUps : 1);
    do {
      if (collector_.record().added) {
        run_added(progress);
      } else if (decision_.protocol() == Protocol::kTrials) {
        run_trials(progress);
      } else if (decision_.protocol() == Protocol::kSequential) {
        run_sequential(progress, seconds);
      } else if (decision_.protocol() == Protocol::kCorpus) {
        run_replicates(progress);
      } else {
        run_blocks(progress);
      }
    } while (!collector_.settle());
  }

  /// A sequential scenario that more time might decide.
  [[nodiscard]] bool is_open() const { return open_; }
  [[nodiscard]] double seconds() const { return collector_.seconds(); }
  [[nodiscard]] Scenario& record() const { return *task_.record; }

 private:
  void show(Progress& progress, std::size_t planned) const {
    const double per_pair =
        collector_.seconds() / static_cast<double>(collector_.record().pairs.size());
    progress.update(collector_.accepted(),
                    per_pair * static_cast<double>(planned - collector_.accepted()));
  }

  void run_added(Progress& progress) {
    constexpr std::size_t kRuns = 10;
    while (collector_.accepted() < kRuns) {
      collector_.measure(Side::kHead);
      show(progress, kRuns);
    }
  }

  void run_blocks(Progress& progress) {
    const auto blocks = static_cast<std::size_t>(decision_.as<BlocksRules>().blocks);
    while (collector_.accepted() < blocks &&
           std::cmp_less(collector_.attempts(), decision_.as<BlocksRules>().max_attempts)) {
      collector_.measure(first_at(collector_.accepted()));
      show(progress, blocks);
    }
  }

  void run_replicates(Progress& progress) {
    constexpr std::size_t kObservations = 6;
    const std::size_t planned =
        kObservations * static_cast<std::size_t>(decision_.as<CorpusRules>().replicates);
    while (collector_.accepted() < planned) {
      const std::size_t replicate = collector_.accepted() / kObservations;
      collector_.measure(first_at(replicate + collector_.accepted()), static_cast<int>(replicate));
      show(progress, planned);
    }
  }

  void run_trials(Progress& progress) {
    const auto trials = static_cast<std::size_t>(decision_.as<TrialsRules>().trials);
    const auto runs = static_cast<std::size_t>(decision_.as<TrialsRules>().runs);
    const auto extended_runs = static_cast<std::size_t>(decision_.as<TrialsRules>().extended_runs);
    while (true) {
      const std::size_t done = collector_.accepted();
      const bool extends = done >= trials * runs;
      if (done >= trials * std::max(runs, extended_runs)) return;
      if (done == trials * runs && trials_are_stable(collector_.judged(), collector_.series()))
        return;
      const std::size_t index = extends ? done - trials * runs : done;
      const std::size_t length = extends ? extended_runs - runs : runs;
      const std::size_t trial = index / length;
      collector_.measure(first_at(trial + index % length + (extends ? runs : 0)),
                         static_cast<int>(trial));
      show(progress, trials * (extends ? extended_runs : runs));
    }
  }

  void run_sequential(Progress& progress, double seconds) {
    const auto& rules = decision_.as<SequentialRules>();
    if (!looks_) looks_.emplace(rules);
    open_ = false;
    while (true) {
      first_ = collector_.accepted() % 2 == 0 ? first_at(order_.below(2)) : other(first_);
      collector_.measure(first_);
      const std::size_t pairs = collector_.accepted();
      progress.update(pairs, seconds - collector_.seconds(), true);
      if (pairs == 0 || pairs % 2 != 0) continue;

      const bool out_of_time = collector_.seconds() >= seconds;
      if (!looks_->is_due(pairs, collector_.seconds()) && !out_of_time) continue;
      const Series series = collector_.series();
      if (stops_after(collector_.judged(), series, looks_->is_spent()) ||
          std::cmp_greater_equal(pairs, rules.max_pairs))
        return;
      open_ = out_of_time &&
              (!task_.budget_stretches || pairs >= fewest_pairs(collector_.judged(), series));
      if (open_) return;
    }
  }

  const Task& task_;
  std::string title_;
  const Decision& decision_;
  std::unique_ptr<Sampler> sampler_;
  Collector collector_;
  std::optional<Looks> looks_;
  stats::Random order_;
  Side first_ = Side::kBase;
  bool open_ = false;
};

template <typename Work>
void record_failure_of(Scenario& record, Work work) {
  try {
    work();
  } catch (const RunError& error) {
    const std::string_view message = error.what();
    record.failure = message.substr(0, message.find('\n'));
    log::error(fmt::format("scenario {}: {}", quote(record.name), message));
  }
}

}  // namespace

void collect(const std::vector<Task>& tasks) {
  std::list<Schedule> open;
  double spare_seconds = 0;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    Scenario& record = *tasks[i].record;
    const std::string place =
        tasks.size() > 1 ? fmt::format(" ({} of {})", i + 1, tasks.size()) : "";
    record_failure_of(record, [&] {
      std::list<Schedule> one;
      Schedule& schedule = one.emplace_back(tasks[i], record.name + place);
      const auto* sequential = std::get_if<SequentialRules>(&record.decision.rules);
      const double budget = sequential != nullptr ? sequential->budget_seconds : 0;
      schedule.run(budget);
      spare_seconds += std::max(0.0, budget - schedule.seconds());
      if (schedule.is_open()) open.splice(open.end(), one);
    });
  }
  for (; !open.empty() && spare_seconds > 0; open.pop_front()) {
    Schedule& schedule = open.front();
    const double before = schedule.seconds();
    record_failure_of(schedule.record(), [&] {
      schedule.run(before + spare_seconds / static_cast<double>(open.size()));
    });
    spare_seconds -= schedule.seconds() - before;
  }
}

}  // namespace benchpair
