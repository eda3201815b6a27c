#pragma once

// A host is one side of a service: a helper that starts the server, and runs the client when it is
// told to. All three are one process group, so lockstep stops and resumes them as one program, and
// the supervisor ends them as one.
//
// It takes a line on descriptor 3, and answers with a line of JSON on 4, which may be {"error"}:
//   start   The server is ready.
//   run N   The client has run N times: {"ms", "serverCpuMs", "serverPeakBytes"}.
//   stop    The server was given time to end in good order.

#include "runner/process/command.hpp"

namespace benchpair {

inline constexpr std::string_view kServiceHost = "service";

struct Hosting {
  process::Command server;
  process::Command client;
  int port = 0;
  /// What the server prints once it is ready; empty if its port tells.
  std::string ready;
  double start_seconds = 0;
  std::vector<int> exit_codes;
  /// Gets `output`, which is the latest client's, and other files.
  fs::path folder;
};

[[nodiscard]] process::Command host_command(const Hosting& hosting);

/// The host's own program.
[[noreturn]] void host_service(const Strings& arguments);

}  // namespace benchpair
