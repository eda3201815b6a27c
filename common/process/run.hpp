#pragma once

#include "common/process/command.hpp"
#include "common/process/supervisor.hpp"

namespace benchpair::process {

struct Conditions {
  Limits limits;
  std::vector<int> cpus;
};

/// A job that is under way, and our ends of its pipes. Dropping it kills the processes.
class Running {
 public:
  /// With `talks`, the command gets a pipe of requests on descriptor 3 and one for replies on 4.
  Running(Supervisor& supervisor, std::span<const Command> commands, const Conditions& conditions,
          bool talks = false);
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;
  ~Running();

  /// Sends a line and returns the line that answers it; nothing if the command ends first.
  [[nodiscard]] std::optional<std::string> ask(std::string_view request);

  /// Closes the requests and waits. Throws Interrupted.
  [[nodiscard]] std::vector<Outcome> finish();

 private:
  struct Pipes {
    Descriptor output;
    Descriptor errors;
    std::string ready_text;
  };

  /// Waits for something to happen, and takes in what did.
  void pump();
  bool take_output(std::size_t index);
  bool take_errors(std::size_t index);

  Supervisor& supervisor_;
  std::vector<Pipes> pipes_;
  std::vector<Outcome> outcomes_;
  Descriptor requests_;
  Descriptor replies_;
  std::string unread_replies_;
  bool over_ = false;
};

[[nodiscard]] Outcome run(const Command& command, const Conditions& conditions = {},
                          Supervisor& supervisor = chores());

}  // namespace benchpair::process
