#include "runner/measures/session.hpp"

#include <algorithm>

#include "common/support/log.hpp"
#include "runner/process/interrupt.hpp"

namespace benchpair {

Session::Prepared::Prepared(const Launcher& launcher, Side side, Size size)
    : launcher_(launcher), side_(side), size_(size) {
  launcher.prepare(side, size);
}

Session::Prepared::~Prepared() {
  try {
    clean_up();
  } catch (const std::exception& error) {
    log::warning(error.what());
  }
}

void Session::Prepared::clean_up() {
  if (std::exchange(is_clean_, true)) return;
  const process::InterruptOnHold hold;
  launcher_.clean_up(side_, size_);
}

Session::Session(const Launcher& launcher, std::vector<Side> sides,
                 std::vector<process::Command> commands, const process::Conditions& conditions,
                 process::Supervisor& supervisor, Size size)
    : launcher_(launcher), sides_(std::move(sides)), commands_(std::move(commands)) {
  // In one folder, the two sides' hooks are the same commands, and a second `mkdir` would fail.
  const bool share_folder = launcher.folders().sides.base == launcher.folders().sides.head;
  for (const Side side : sides_) {
    if (prepared_.empty() || !share_folder) prepared_.emplace_back(launcher, side, size);
  }
  if (const auto& dress = launcher.instruments().dress) std::ranges::for_each(commands_, dress);
  running_ = std::make_unique<process::Running>(supervisor, commands_, conditions);
}

const std::vector<process::Outcome>& Session::finish() {
  const auto& outcomes = running_->finish();
  // When one side times out, the other is cancelled and is not to blame.
  for (const bool cancelled : {false, true}) {
    for (std::size_t i = 0; i < sides_.size(); ++i) {
      if ((outcomes[i].exit.ending == process::Ending::kCancelled) == cancelled)
        launcher_.require_success(sides_[i], commands_[i], outcomes[i]);
    }
  }
  for (auto& prepared : prepared_) prepared.clean_up();
  if (Observation* observation = launcher_.observation();
      observation != nullptr && sides_.size() == 1)
    observation->usage[sides_.front()].add(outcomes.front().exit);
  return outcomes;
}

}  // namespace benchpair
