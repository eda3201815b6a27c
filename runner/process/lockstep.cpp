#include "runner/process/lockstep.hpp"

#include <fcntl.h>
#include <sys/syscall.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <numbers>

#include "runner/process/group_watch.hpp"
#include "runner/process/punctuality.hpp"

namespace benchpair::process {
namespace {

/// A turn that is this near its end is not worth another wake-up.
constexpr double kNearEnoughMs = 0.15;

/// A process that gets turns.
struct Player {
  Player(Child& process, std::vector<pid_t> groups)
      : child(process), watch(process.group(), std::move(groups)) {}

  Child& child;
  GroupWatch watch;
  Descriptor answers;
  /// It has yet to answer or end in this round.
  bool is_playing = false;
  std::optional<Clock::time_point> first_turn;
  /// In this round, for the timeout.
  double turns_ms = 0;
};

class Lockstep {
 public:
  Lockstep(wire::Request& request, Events& events)
      : events_(events),
        timeout_ms_(milliseconds(timeout_of(request.job.limits))),
        turn_ms_(request.job.limits.turn_ms),
        is_on_all_cpus_(request.job.cpus.empty()),
        children_{{{request.job.launches.at(0), Child::Start::kStoppedBeforeExec},
                   {request.job.launches.at(1), Child::Start::kStoppedBeforeExec}}} {
    std::array<Descriptor, kMostLaunches> answers;
    for (std::size_t side = 0; side < kMostLaunches; ++side)
      answers.at(side) = Descriptor(fcntl(request.job.launches[side].answers, F_DUPFD_CLOEXEC, 0));
    request.descriptors.clear();
    std::vector groups{children_[0].group(), children_[1].group()};
    if (request.job.limits.stand_in) groups.push_back(burner_.emplace().group());
    for (std::size_t side = 0; side < kMostLaunches; ++side)
      sides_.emplace_back(children_.at(side), groups).answers = std::move(answers.at(side));
    if (burner_) stand_in_.emplace(*burner_, groups);
    punctuality_.emplace();
  }

  Exits run() {
    Order order{Order::Kind::kRunToAnswer, {true, true}};
    while (order.kind != Order::Kind::kCancel && play_round(order) &&
           !(children_[0].has_ended() && children_[1].has_ended())) {
      if (!wire::send_report(events_.socket(), {exits(), false})) break;
      order = next_order();
    }
    for (auto& child : children_) child.kill(Ending::kCancelled);
    return exits();
  }

 private:
  Exits exits() { return {children_[0].exit(), children_[1].exit()}; }

  Order next_order() { return wire::receive_job(events_.socket()).value_or(wire::Request{}).order; }

  /// False when the job is to end at once.
  bool play_round(const Order& order) {
    for (std::size_t side = 0; side < kMostLaunches; ++side) {
      Player& player = sides_[side];
      if (order.kind == Order::Kind::kRunToEnd) player.answers.close();
      player.is_playing = order.sides.at(side) && !player.child.has_ended();
      player.first_turn.reset();
      player.turns_ms = 0;
      if (player.is_playing) player.child.exit().turns = {};
    }
    const bool is_paired = sides_[0].is_playing && sides_[1].is_playing;
    // The time that each side has had, with what the stand-in has had for it.
    std::array<double, kMostLaunches> had{};
    while (goes_on_ && (sides_[0].is_playing || sides_[1].is_playing)) {
      const auto is_due = [&](std::size_t side) {
        return sides_[side].is_playing || (is_paired && burner_ && !burner_->has_ended());
      };
      const std::size_t next = !is_due(0) || (is_due(1) && had[1] < had[0]) ? 1 : 0;
      // A lone survivor is still stopped and resumed, so that all time bears the same cost.
      const double behind_ms = is_due(1 - next) ? had.at(1 - next) - had.at(next) : turn_ms_ / 2;
      had.at(next) += take_turn(sides_[next].is_playing ? sides_[next] : *stand_in_,
                                std::min(behind_ms, turn_ms_) + next_lead());
    }
    punctuality_->rest();
    return goes_on_;
  }

  /// A side runs until it is about half a turn ahead, so the two leapfrog. Neither then runs
  /// earlier on average, and a steady drift in the machine's speed cancels. The lead varies, so
  /// that the turns do not fall into step with a program's own rhythm.
  double next_lead() {
    phase_ = std::fmod(phase_ + std::numbers::phi, 1);
    return turn_ms_ / 2 * (0.6 + 0.8 * phase_);
  }

  /// Lets the player have that much time of its own, and returns what it had. Time that a neighbour
  /// takes is made up for, so it delays both sides alike.
  double take_turn(Player& player, double wanted_ms) {
    Exit& exit = player.child.exit();
    const double before = exit.turns.own_ms;
    player.is_playing = true;
    if (!player.first_turn) player.first_turn = Clock::now();
    const auto left = [&] { return wanted_ms - (exit.turns.own_ms - before); };
    run_for(player, wanted_ms, true);
    while (left() > kNearEnoughMs && player.is_playing && goes_on_) run_for(player, left(), false);
    // The thread that the kernel picks for a group's signal may sleep, and then wait for a CPU
    // while the others work on.
    for (const pid_t thread : player.watch.busy_threads()) {
      // One that has left the group would never be resumed.
      if (getpgid(thread) == player.child.group()) syscall(SYS_tkill, thread, SIGSTOP);
    }
    player.child.signal_group(player.child.has_ended() ? SIGKILL : SIGSTOP);
    return exit.turns.own_ms - before;
  }

  void run_for(Player& player, double wanted_ms, bool is_stopped) {
    const std::chrono::duration<double, std::milli> wanted(wanted_ms);
    const auto began = Clock::now();
    const auto deadline = began + std::chrono::duration_cast<Clock::duration>(wanted);
    // Before the signal, since the side that it wakes may take the CPU from us at once.
    punctuality_->expect_at(deadline);
    if (is_stopped) player.child.signal_group(SIGCONT);
    const auto event = events_.wait_for(player.child, deadline, player.answers.get());
    const auto now = Clock::now();
    const double length = milliseconds(now - began);
    Exit& exit = player.child.exit();
    const auto stretch = look_at(player, event == Events::Kind::kEnded, length);
    const double elapsed = milliseconds(now - player.first_turn.value_or(began));
    exit.turns.add(elapsed - length, elapsed, stretch.own_ms);
    if (stretch.waiting && event == Events::Kind::kDeadline) exit.turns.waited_ms += length;
    exit.escaped = player.watch.escaped();
    player.is_playing = event == Events::Kind::kDeadline || event == Events::Kind::kOrder;

    player.turns_ms += length;
    if (player.turns_ms > timeout_ms_ && (!burner_ || &player.child != &*burner_)) {
      player.child.kill(Ending::kTimedOut);
      goes_on_ = false;
    }
    if (event == Events::Kind::kOrder) obey(next_order());
  }

  GroupWatch::Stretch look_at(Player& player, bool has_ended, double length_ms) const {
    if (is_on_all_cpus_) return player.watch.look_on_all_cpus(length_ms);
    if (!has_ended) return player.watch.look(length_ms);
    // The clock of a process that has ended is gone, but its total is known.
    return {std::clamp(player.child.exit().cpu_ms - player.watch.cpu_ms(), 0.0, length_ms)};
  }

  void obey(const Order& order) {
    goes_on_ &= order.kind == Order::Kind::kEnd;
    for (std::size_t side = 0; side < kMostLaunches; ++side) {
      if (!order.sides.at(side)) continue;
      sides_[side].child.kill(Ending::kCancelled);
      sides_[side].is_playing = false;
    }
  }

  Events& events_;
  double timeout_ms_;
  double turn_ms_;
  bool is_on_all_cpus_;
  std::array<Child, kMostLaunches> children_;
  std::optional<Child> burner_;
  std::vector<Player> sides_;
  std::optional<Player> stand_in_;
  std::optional<Punctuality> punctuality_;
  double phase_ = 0;
  bool goes_on_ = true;
};

}  // namespace

Exits run_in_lockstep(wire::Request& request, Events& events) {
  return Lockstep(request, events).run();
}

}  // namespace benchpair::process
