#include "runner/measures/worker.hpp"

#include <algorithm>
#include <cmath>

#include "common/artifact/limits.hpp"
#include "common/json/writer.hpp"
#include "common/support/inert.hpp"

namespace benchpair {
namespace {

constexpr std::uint64_t kProtocolVersion = 1;
constexpr double kBatchMs = 25;

process::Command prepared_command(const Launcher& launcher, Side side) {
  launcher.prepare(side);
  process::Command command = launcher.command(side);
  command.keep_output = false;
  command.environment["BENCHPAIR_WORKER"] = "1";
  return command;
}

}  // namespace

template <typename Read>
auto Worker::ask(const std::string& request, Read read) {
  const auto reply = running_.ask(request);
  if (!reply) {
    const auto outcome = running_.finish().front();
    const bool never_spoke = request.starts_with("hello") && outcome.succeeded();
    const std::string what = fmt::format(
        "worker {}{}{}", outcome.describe(),
        never_spoke ? " without answering; does it call serve()?" : "", outcome.last_words());
    if (outcome.exit.ending == process::Ending::kTimedOut) throw WorkerTimeout(side_, what);
    throw SideFailure(side_, what);
  }
  try {
    const json::Document document(*reply, "its reply");
    if (document.root().has("error"))
      throw SideFailure(side_, "worker failed: " + document.root()["error"].text());
    return read(document.root());
  } catch (const InputError& error) {
    throw SideFailure(side_, fmt::format("worker broke the protocol: {}", error.what()));
  }
}

Worker::Worker(const Launcher& launcher, Side side, process::Supervisor& supervisor)
    : launcher_(launcher),
      side_(side),
      command_(prepared_command(launcher, side)),
      running_(supervisor, {&command_, 1}, launcher.conditions(), true) {
  ask(fmt::format("hello {}", kProtocolVersion), [&](const json::Node& reply) {
    if (reply["protocol"].whole() != kProtocolVersion) {
      throw SideFailure(side, fmt::format("worker speaks protocol version {}, and bench-run "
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
  workloads_ = ask("load " + std::string(trim(script.line())),
                   [](const json::Node& reply) { return reply["workloads"].texts(); });
}

std::string Worker::digest(std::size_t workload, Size size) {
  return ask(fmt::format("digest {} {}", workload, size.value_or(1)),
             [](const json::Node& reply) { return reply["digest"].text(); });
}

double Worker::ask_milliseconds(const std::string& request) {
  return ask(request, [](const json::Node& reply) { return read_reading(reply["ms"]); });
}

double Worker::time(std::size_t workload, Size size, std::uint64_t repetitions) {
  return ask_milliseconds(fmt::format("time {} {} {}", workload, size.value_or(1), repetitions)) /
         static_cast<double>(repetitions);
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

Readings Worker::control() {
  // The median of many short timings ignores a hiccup, and still moves with a slow spell.
  constexpr int kWarmUps = 2;
  constexpr int kTimings = 15;
  Readings readings;
  for (int i = 0; i < kWarmUps + kTimings; ++i) {
    const double milliseconds = ask_milliseconds("control");
    if (i >= kWarmUps) readings.push_back(milliseconds);
  }
  return readings;
}

double Worker::corpus(const fs::path& folder) {
  return ask_milliseconds("corpus " + folder.string());
}

void Worker::finish() {
  const auto outcome = running_.finish().front();
  launcher_.clean_up(side_);
  launcher_.require_success(side_, command_, outcome);
}

}  // namespace benchpair
