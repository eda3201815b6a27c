#include "runner/measures/worker.hpp"

#include <algorithm>
#include <cmath>

#include "common/artifact/limits.hpp"
#include "common/json/writer.hpp"
#include "common/support/inert.hpp"

namespace benchpair {
namespace {

constexpr std::uint64_t kProtocolVersion = 1;

std::shared_ptr<Session> start_workers(const Launcher& launcher, const std::vector<Side>& sides,
                                       const process::Conditions& conditions,
                                       process::Supervisor& supervisor) {
  std::vector<process::Command> commands;
  for (const Side side : sides) {
    process::Command& command = commands.emplace_back(launcher.command(side));
    command.keep_output = false;
    command.talks = true;
    command.environment["BENCHPAIR_WORKER"] = "1";
    if (launcher.spec().decision.protocol() == Protocol::kBlocks)
      command.environment.try_emplace("BENCHPAIR_TYPICAL_BATCH", "1");
  }
  return std::make_shared<Session>(launcher, sides, std::move(commands), conditions, supervisor);
}

}  // namespace

template <typename Read>
auto Worker::hear(Read read) {
  const auto reply = session_->running().hear(place_);
  if (!reply) {
    const auto& outcome = session_->running().finish().at(place_);
    const bool never_spoke = !has_spoken_ && outcome.succeeded();
    const std::string what = fmt::format(
        "worker {}{}{}", outcome.describe(),
        never_spoke ? " without answering; does it call serve()?" : "", outcome.last_words());
    if (outcome.exit.ending == process::Ending::kTimedOut) throw WorkerTimeout(side_, what);
    // Its partner's timeout ended both.
    if (outcome.exit.ending == process::Ending::kCancelled && !outcome.flooded) session_->finish();
    throw SideFailure(side_, what);
  }
  has_spoken_ = true;
  try {
    const json::Document document(*reply, "its reply");
    if (document.root().has("error"))
      throw SideFailure(side_, "worker failed: " + document.root()["error"].text());
    return read(document.root());
  } catch (const InputError& error) {
    throw SideFailure(side_, fmt::format("worker broke the protocol: {}", error.what()));
  }
}

Worker::Worker(std::shared_ptr<Session> session, std::size_t place)
    : session_(std::move(session)), place_(place), side_(session_->sides().at(place)) {
  tell(fmt::format("hello {}", kProtocolVersion));
}

Worker::Worker(const Launcher& launcher, Side side, process::Supervisor& supervisor)
    : Worker(start_workers(launcher, {side}, launcher.conditions(), supervisor), 0) {
  hear_hello();
}

std::vector<Worker> Worker::in_lockstep(const Launcher& launcher, const std::vector<Side>& sides,
                                        const process::Conditions& conditions) {
  const auto session = start_workers(launcher, sides, conditions, launcher.supervisor());
  std::vector workers{Worker(session, 0), Worker(session, 1)};
  for (auto& worker : workers) worker.hear_hello();
  return workers;
}

void Worker::hear_hello() {
  hear([&](const json::Node& reply) {
    if (reply["protocol"].whole() != kProtocolVersion) {
      throw SideFailure(side_, fmt::format("worker speaks protocol version {}, and bench-run "
                                           "version {}; use the worker library of this release",
                                           reply["protocol"].whole(), kProtocolVersion));
    }
    workloads_ = reply["workloads"].texts();
    can_load_ = reply.has("loads");
  });
}

void Worker::load(const process::Command& other) {
  json::Writer script;
  script.object([&] {
    script.field("directory", other.directory.string());
    script.field("arguments", Strings(other.words.begin() + 1, other.words.end()));
  });
  tell("load " + std::string(trim(script.line())));
  workloads_ = hear([](const json::Node& reply) { return reply["workloads"].texts(); });
}

void Worker::begin_digest(std::size_t workload, Size size) {
  tell(fmt::format("digest {} {}", workload, size.value_or(1)));
}

std::string Worker::end_digest() {
  return hear([](const json::Node& reply) { return reply["digest"].text(); });
}

std::string Worker::digest(std::size_t workload, Size size) {
  begin_digest(workload, size);
  return end_digest();
}

void Worker::begin_batch(std::size_t workload, Size size, std::uint64_t repetitions) {
  tell(fmt::format("time {} {} {}", workload, size.value_or(1), repetitions));
}

void Worker::begin_control() {
  tell("control");
}

Reading Worker::end_timing() {
  const double on_its_clock =
      hear([](const json::Node& reply) { return read_reading(reply["ms"]); });
  return {on_its_clock, latest().turns.share_of_last(on_its_clock)};
}

double Worker::time(std::size_t workload, Size size, std::uint64_t repetitions) {
  begin_batch(workload, size, repetitions);
  return end_timing().real() / static_cast<double>(repetitions);
}

std::uint64_t Worker::calibrate(std::size_t workload, Size size) {
  constexpr double kMostRepetitions = 1e9;
  constexpr int kFullBatches = 4;
  std::uint64_t repetitions = 1;
  double wanted = 1;
  for (int full = 0; full < kFullBatches;) {
    // The fastest batch counts: a compiler or a collector that cuts in only ever adds time.
    wanted = std::clamp(kBatchMs / std::max(time(workload, size, repetitions), 1e-9), wanted,
                        kMostRepetitions);
    // One fast call says little about a million, so the count grows in steps.
    const double step = 10 * static_cast<double>(repetitions);
    if (wanted <= step) ++full;
    repetitions = static_cast<std::uint64_t>(std::lround(std::min(wanted, step)));
  }
  return repetitions;
}

double Worker::corpus(const fs::path& folder) {
  tell("corpus " + folder.string());
  return end_timing().real();
}

void Worker::finish() {
  session_->finish();
}

}  // namespace benchpair
