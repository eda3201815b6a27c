#pragma once

#include <set>

#include "runner/process/command.hpp"
#include "runner/process/supervisor.hpp"

namespace benchpair::process {

struct Conditions {
  Limits limits;
  std::vector<int> cpus;
};

/// A job that is under way, and our ends of its pipes. Dropping it kills the processes.
class Running {
 public:
  /// Two commands run in lockstep. If they talk, they run only while a reply is awaited.
  Running(Supervisor& supervisor, std::span<const Command> commands, const Conditions& conditions);
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;
  ~Running();

  /// Sends a line. Both commands may be told before either is heard, and then work in lockstep.
  void tell(std::size_t command, std::string_view request);
  /// The next line; nothing if the command ends first.
  [[nodiscard]] std::optional<std::string> hear(std::size_t command);
  /// In lockstep, it has the turns that led to that line.
  [[nodiscard]] const Exit& exit(std::size_t command) const { return outcomes_.at(command).exit; }

  /// Closes the requests and waits. Throws Interrupted.
  [[nodiscard]] const std::vector<Outcome>& finish();

 private:
  struct Pipes {
    Descriptor output;
    Descriptor errors;
    Descriptor requests;
    Descriptor replies;
    std::string unread_replies;
    bool owes_reply = false;
    std::string ready_text;
  };

  void connect(const Command& command, Launch& launch, std::vector<Descriptor>& theirs);
  /// Waits for something to happen, and takes in what did.
  void pump();
  void take_report();
  void renew_deadline();
  bool take_output(std::size_t index);
  bool take_errors(std::size_t index);
  bool take_replies(std::size_t index);
  [[nodiscard]] bool in_lockstep() const { return pipes_.size() > 1; }

  Supervisor& supervisor_;
  std::vector<Pipes> pipes_;
  std::vector<Outcome> outcomes_;
  /// A talking command's time limit is for each reply, however long it lives or idles.
  double patience_seconds_ = 0;
  std::optional<Clock::time_point> deadline_;
  bool timed_out_ = false;
  /// Between two rounds of lockstep.
  bool paused_ = false;
  bool over_ = false;
};

[[nodiscard]] Outcome run(const Command& command, const Conditions& conditions = {},
                          Supervisor& supervisor = chores());

/// Runs a command that may leave a server behind. Zero seconds are no limit.
[[nodiscard]] Outcome run_lingering(const Command& command, double timeout_seconds = 0);
/// All that such commands left.
[[nodiscard]] std::set<pid_t> lingering();
/// Kills all that such commands left.
void end_lingering() noexcept;

}  // namespace benchpair::process
