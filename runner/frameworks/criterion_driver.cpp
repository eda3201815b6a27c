#include <algorithm>
#include <cmath>

#include "runner/frameworks/cargo.hpp"
#include "runner/frameworks/flags.hpp"
#include "runner/frameworks/framework.hpp"

namespace benchpair::frameworks {
namespace {

constexpr std::string_view kCriterionFlagsWithValues =
    "-c --color --colour -s --save-baseline -b --baseline --baseline-lenient --load-baseline "
    "--profile-time --sample-size --warm-up-time --measurement-time --nresamples --noise-threshold "
    "--confidence-level --significance-level --plotting-backend --output-format --format";

/// The listing shows titles, which are cut after 100 bytes and numbered where they repeat.
Strings titles_in(const std::string& listed) {
  Strings titles;
  for (const auto& title : names_listed(listed)) {
    const auto mark = title.rfind(" #");
    if (mark == std::string::npos || !parse_unsigned(title.substr(mark + 2)) ||
        std::ranges::count(titles, title.substr(0, mark)) == 0)
      titles.push_back(title);
  }
  return titles;
}

/// A filter is matched against the whole ID, so a cut title stands for all that begin like it.
std::string filter_for(const std::string& title) {
  constexpr std::size_t kShortestCutTitle = 100;
  const bool is_cut = title.size() >= kShortestCutTitle && title.ends_with("...");
  return is_cut ? "^" + escaped(title.substr(0, title.size() - 3)) + "."
                : "^" + escaped(title) + "$";
}

/// From a line such as "Warming up for 500.00 ms".
double milliseconds_after(const std::string& line, std::string_view words) {
  const auto place = line.find(words);
  const Strings rest = split(place == std::string::npos ? "" : line.substr(place + words.size()));
  return rest.size() < 2
             ? 0
             : parse_number(rest[0]).value_or(0) * formats::milliseconds_in(rest[1]).value_or(0);
}

class CriterionDriver : public Driver {
 public:
  using Driver::Driver;

  Listing list(Command command) override {
    std::multimap<std::string, std::size_t> titles;
    std::vector<Strings> listed;
    for (auto& [name, binary] : bench_targets(context(), command, "CRITERION_HOME")) {
      binary.environment["CRITERION_HOME"] = context().results();
      binary.environment.try_emplace("CARGO_MANIFEST_DIR", binary.directory);
      add_default(binary, {"--bench"});
      for (const auto& title :
           listed.emplace_back(titles_in(context().run(with(binary, {"--list"})))))
        titles.emplace(title, targets_.size());
      // Criterion takes one filter, and the user's has done its work in the listing.
      remove_filters(binary, kCriterionFlagsWithValues);
      add_default(binary, {"--noplot"}, "-n");
      add_default(binary, {"--nresamples", "1001"});
      targets_.push_back({name + ": ", binary, accepts(binary, {"--warm-up-time=0.1"}),
                          accepts(binary, {"--quick"})});
    }
    Listing listing;
    for (std::size_t i = 0; i < targets_.size(); ++i) {
      for (const auto& title : listed[i]) {
        const std::string name = (titles.count(title) > 1 ? targets_[i].prefix : "") + title;
        const Wishes& wishes = wishes_[name] = wishes_of(targets_[i], title);
        listing.calls.push_back({.name = name,
                                 .process = i,
                                 .is_as_written = wishes.is_quick || wishes.has_own_time ||
                                                  !targets_[i].takes_fractions});
      }
    }
    return listing;
  }

  [[nodiscard]] Command own_way(const Plan& plan) const override {
    const auto& [call, dose] = plan.back();
    const double asked_ms =
        plan.size() == 1 && !dose.is_brief ? wishes_.at(call->name).warm_up_ms : 0;
    return running(plan, std::max(asked_ms, dose.reading_ms / 2), dose.reading_ms);
  }

  [[nodiscard]] Command dosed(const Plan& plan, bool lockstep) const override {
    const auto& [call, dose] = plan.back();
    // It also finds its counts in the warm-up, so there always is one.
    const double warm_up_ms =
        std::max(dose.is_brief ? 0 : wishes_.at(call->name).warm_up_ms, dose.reading_ms / 4) +
        dose.warm_up_ms();
    return running(plan, warm_up_ms * stretch_in(lockstep), dose.timed_ms() * stretch_in(lockstep));
  }

  [[nodiscard]] formats::Results read(const std::string& output, const Step& last) const override {
    formats::Results results = Driver::read(output, last);
    const std::string& prefix = targets_.at(last.call->process).prefix;
    results.rename([&](const std::string& name) {
      return wishes_.contains(prefix + name) ? prefix + name : name;
    });
    return results;
  }

 private:
  struct Target {
    /// For a title that another target has too.
    std::string prefix;
    Command command;
    /// From version 0.5 on; before, a time is in whole seconds.
    bool takes_fractions;
    /// From version 0.4 on.
    bool has_quick_mode;
  };

  /// What a benchmark's author, or the command, asked for.
  struct Wishes {
    std::string filter;
    double warm_up_ms = 0;
    bool has_own_time = false;
    /// The quick mode has no warm-up to set, and no time but its own, whatever a group says.
    bool is_quick = false;
  };

  [[nodiscard]] bool accepts(const Command& binary, const Strings& words) const {
    return context().attempt(with(with(binary, words), {"--list"})).succeeded();
  }

  /// Starts a benchmark, and ends it at the line of progress with those words, which it returns.
  [[nodiscard]] std::string announcement(Command command, const std::string& words) const {
    // That goes to standard error since version 0.4.
    command.words.insert(command.words.begin(), {"sh", "-c", "exec \"$@\" 2>&1", "sh"});
    command.ready_text = words;
    const std::string output = context().run(command);
    const auto start = output.find(words);
    return output.substr(start, output.find_first_of("\r\n", start) - start);
  }

  [[nodiscard]] Wishes wishes_of(const Target& target, const std::string& title) const {
    constexpr double kDefaultWarmUpMs = 3000;
    constexpr double kLongMs = 500;
    Wishes wishes{.filter = filter_for(title),
                  .has_own_time = has_flag(target.command, "--measurement-time"),
                  .is_quick = has_flag(target.command, "--quick")};
    if (wishes.is_quick) return wishes;
    Command probe = with(target.command, {wishes.filter});
    for (const char* flag : {"--output-format", "--color", "--colour"}) remove_flag(probe, flag);
    std::erase(probe.words, "--quiet");
    const double warm_up_ms = milliseconds_after(announcement(probe, "Warming up for"), "for");
    if (warm_up_ms != kDefaultWarmUpMs) wishes.warm_up_ms = warm_up_ms;
    if (wishes.warm_up_ms > 0 || wishes.has_own_time || has_flag(probe, "--sample-size") ||
        has_flag(probe, "--warm-up-time"))
      return wishes;
    wishes.is_quick = target.has_quick_mode && !target.takes_fractions;
    if (!target.takes_fractions) return wishes;

    const std::string plan = announcement(
        with(probe, {"--warm-up-time=0.001", "--measurement-time=0.01", "--sample-size=10"}),
        "Collecting");
    // Ten slow calls take long too, but no group has asked for that.
    wishes.is_quick =
        milliseconds_after(plan, "estimated") >= kLongMs && !contains(plan, "(10 iterations)");
    return wishes;
  }

  [[nodiscard]] Command running(const Plan& plan, double warm_up_ms, double timed_ms) const {
    const Target& target = targets_.at(plan.back().call->process);
    const auto seconds = [&](double ms) {
      return target.takes_fractions ? fmt::format("{:f}", ms / 1000)
                                    : fmt::format("{:.0f}", std::ceil(ms / 1000));
    };
    Strings filters;
    for (const auto& step : plan) filters.push_back(wishes_.at(step.call->name).filter);
    Command command = with(target.command, {join(filters, "|")});
    if (std::ranges::any_of(
            plan, [&](const Step& step) { return wishes_.at(step.call->name).is_quick; })) {
      add_default(command, {"--quick"});
      add_default(command, {"--measurement-time", "1"});
      return command;
    }
    remove_flag(command, "--warm-up-time");
    add_default(command, {"--warm-up-time", seconds(warm_up_ms)});
    add_default(command, {"--measurement-time", seconds(timed_ms)});
    add_default(command, {"--sample-size", "10"});
    return command;
  }

  std::vector<Target> targets_;
  /// By the name of the call.
  std::map<std::string, Wishes> wishes_;
};

}  // namespace

Framework criterion_framework() {
  return {.measure = Measure::kCriterion,
          .files = {"*.rs", "criterion_group!|criterion_main!|use criterion"},
          .drive = drive<CriterionDriver>,
          .manner = {.reading_ms = 40, .own_run_ms = 80}};
}

}  // namespace benchpair::frameworks
