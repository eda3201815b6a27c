#pragma once

// Messages between a program and its supervisor, over a Unix stream socket.

#include "common/files/descriptor.hpp"
#include "common/process/job.hpp"

namespace benchpair::process::wire {

/// A job with the descriptors that came with it. A job without launches cancels the running one.
struct Request {
  Job job;
  std::vector<Descriptor> descriptors;
};

// Each fails, with false or nothing, once the other end is gone.
[[nodiscard]] bool send_job(int socket, const Job& job);
[[nodiscard]] std::optional<Request> receive_job(int socket);
[[nodiscard]] bool send_exits(int socket, const Exits& exits);
[[nodiscard]] std::optional<Exits> receive_exits(int socket);

}  // namespace benchpair::process::wire
