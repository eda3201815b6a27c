#include "runner/process/supervisor.hpp"

#include <sys/socket.h>
#include <sys/wait.h>

#include <cstring>

#include "common/support/error.hpp"
#include "runner/process/serve.hpp"
#include "runner/process/wire.hpp"

namespace benchpair::process {
namespace {

[[noreturn]] void lost_supervisor() {
  throw RunError("the process that supervises the commands was killed");
}

}  // namespace

Supervisor::Supervisor() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0) {
    socket_ = Descriptor(ends[0]);
    const Descriptor theirs(ends[1]);
    pid_ = fork();
    if (pid_ == 0) serve(theirs.get());
  }
  if (pid_ < 0) throw RunError("cannot start a process: {}", std::strerror(errno));
}

Supervisor::~Supervisor() {
  socket_.close();
  TEMP_FAILURE_RETRY(waitpid(pid_, nullptr, 0));
}

void Supervisor::start(const Job& job) {
  if (!wire::send_job(socket_.get(), job)) lost_supervisor();
}

void Supervisor::order(const Order& order) {
  if (!wire::send_job(socket_.get(), {}, order)) lost_supervisor();
}

Report Supervisor::report() {
  const auto report = wire::receive_report(socket_.get());
  if (!report) lost_supervisor();
  return *report;
}

Supervisor& keeper() {
  static Supervisor supervisor;
  return supervisor;
}

Supervisor& chores() {
  static Supervisor supervisor;
  return supervisor;
}

}  // namespace benchpair::process
