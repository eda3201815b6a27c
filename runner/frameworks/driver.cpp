#include "runner/frameworks/driver.hpp"

#include "runner/measures/session.hpp"

namespace benchpair::frameworks {

std::string Context::compile(const Command& command) const {
  const auto began = Clock::now();
  const auto outcome = process::run(command);
  compilations.push_back(command);
  build_seconds += seconds_since(began);
  launcher.require_success(side, command, outcome);
  return outcome.output;
}

process::Outcome Context::attempt(const Command& command, double seconds) const {
  process::Conditions conditions = launcher.conditions();
  if (seconds > 0) conditions.limits.timeout_seconds = seconds;
  return Session(launcher, {side}, {command}, conditions, launcher.supervisor())
      .running()
      .finish()
      .front();
}

formats::Results Driver::read(const std::string& /*output*/, const Step& /*last*/) const {
  return formats::open_results(context_.results());
}

}  // namespace benchpair::frameworks
