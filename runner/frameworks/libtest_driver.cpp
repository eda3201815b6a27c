#include "runner/frameworks/cargo.hpp"
#include "runner/frameworks/flags.hpp"
#include "runner/frameworks/framework.hpp"

namespace benchpair::frameworks {
namespace {

/// Rust's own `#[bench]`. It chooses its counts and its time, and has no flag for either.
class LibtestDriver : public Driver {
 public:
  using Driver::Driver;

  Listing list(Command command) override {
    Listing listing;
    targets_ = bench_targets(context(), command, "RUST_TEST_THREADS");
    for (std::size_t i = 0; i < targets_.size(); ++i) {
      Command& binary = targets_[i].command;
      add_default(binary, {"--bench"});
      const Strings all = names_listed(context().run(with(binary, {"--list"})));
      const Strings ignored =
          has_flag(binary, "--ignored") || has_flag(binary, "--include-ignored")
              ? Strings()
              : names_listed(context().run(with(binary, {"--list", "--ignored"})));
      // A filter of ours would only add to the user's, which has done its work.
      remove_filters(binary, "--skip --logfile --color --format --test-threads -Z");
      for (const auto& name : all) {
        if (std::ranges::count(ignored, name) > 0) {
          listing.skipped.push_back(prefix_of(i) + name);
        } else {
          listing.calls.push_back(
              {.name = prefix_of(i) + name, .process = i, .is_as_written = true});
        }
      }
    }
    return listing;
  }

  [[nodiscard]] Command own_way(const Plan& plan) const override { return dosed(plan, false); }

  [[nodiscard]] Command dosed(const Plan& plan, bool /*lockstep*/) const override {
    const std::size_t target = plan.back().call->process;
    Command command = targets_.at(target).command;
    // As a test, each is called once, which is all that a look at what it touches needs.
    if (plan.back().dose.is_a_glance()) std::erase(command.words, "--bench");
    add_default(command, {"--exact"});
    for (const auto& step : plan)
      command.words.push_back(step.call->name.substr(prefix_of(target).size()));
    return command;
  }

  [[nodiscard]] formats::Results read(const std::string& output, const Step& last) const override {
    return formats::read_libtest(output, prefix_of(last.call->process));
  }

 private:
  /// Its names do not have the crate's, and "new" or "parse" is in many.
  [[nodiscard]] std::string prefix_of(std::size_t target) const {
    return targets_.at(target).name.empty() ? "" : targets_[target].name + "::";
  }

  std::vector<BenchTarget> targets_;
};

}  // namespace

Framework libtest_framework() {
  return {.measure = Measure::kLibtest,
          .files = {.names = "*.rs", .marks = "#[bench]", .needs_a_place = true},
          .drive = drive<LibtestDriver>,
          .manner = {.takes_seconds = true}};
}

}  // namespace benchpair::frameworks
