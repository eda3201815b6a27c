#pragma once

// Messages between a program and its supervisor, over a Unix stream socket.

#include "common/files/descriptor.hpp"
#include "runner/process/job.hpp"

namespace benchpair::process::wire {

/// A job with the descriptors that came with it. One without launches only carries an order.
struct Request {
  Job job;
  Order order;
  std::vector<Descriptor> descriptors;
};

// Each fails, with false or nothing, once the other end is gone.
[[nodiscard]] bool send_job(int socket, const Job& job, const Order& order = {});
[[nodiscard]] std::optional<Request> receive_job(int socket);
[[nodiscard]] bool send_report(int socket, const Report& report);
[[nodiscard]] std::optional<Report> receive_report(int socket);

}  // namespace benchpair::process::wire
