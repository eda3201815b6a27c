#include "runner/services/service_sampler.hpp"

#include <algorithm>
#include <cmath>

#include "common/files/sha256.hpp"
#include "common/json/document.hpp"
#include "common/stats/summary.hpp"
#include "runner/measures/report_line.hpp"
#include "runner/services/host.hpp"
#include "runner/services/load_report.hpp"
#include "runner/services/loopback.hpp"

namespace benchpair {
namespace {

/// A round is long enough for many turns of lockstep.
constexpr double kRoundMs = 40;
/// What a start spends on the rounds that count, and again on warming up.
constexpr double kTimedMs = 300;

}  // namespace

std::unique_ptr<Session> ServiceSampler::start_servers(const std::vector<Side>& sides,
                                                       const process::Conditions& conditions) {
  const PerSide<int> ports = free_ports();
  launcher_.use_ports(ports);
  std::vector<process::Command> hosts;
  for (const Side side : sides) {
    fs::create_directories(scratch_.path() / name_of(side));
    hosts.push_back(
        host_command({launcher_.server(side), launcher_.command(side), ports[side], spec_.ready,
                      spec_.start_seconds * static_cast<double>(sides.size()), spec_.exit_codes,
                      scratch_.path() / name_of(side)}));
  }
  // A server that never listens is for the host to tell of, with its log.
  process::Conditions patient = conditions;
  patient.limits.timeout_seconds += 1;
  auto session = std::make_unique<Session>(launcher_, sides, std::move(hosts), patient,
                                           launcher_.supervisor());
  ask(*session, "start");
  return session;
}

std::vector<ServiceSampler::Round> ServiceSampler::ask(Session& session,
                                                       const std::string& request) const {
  process::Running& running = session.running();
  for (std::size_t place = 0; place < session.sides().size(); ++place) running.tell(place, request);
  std::vector<Round> rounds;
  for (const Side side : session.sides()) {
    const auto line = running.hear(rounds.size());
    if (!line) {
      session.finish();
      throw SideFailure(side, "service ended without an answer");
    }
    const json::Document document(*line, "the service's host");
    const json::Node reply = document.root();
    if (reply.has("error")) throw SideFailure(side, reply["error"].text());
    const process::Exit& exit = running.exit(rounds.size());
    rounds.push_back(!reply.has("ms")
                         ? Round{}
                         : Round{reply["ms"].number(), reply["serverCpuMs"].number(),
                                 reply["serverPeakBytes"].number(),
                                 read_file(scratch_.path() / name_of(side) / "output"), exit});
  }
  return rounds;
}

std::vector<ServiceSampler::Round> ServiceSampler::run_round(Session& session) const {
  return ask(session, fmt::format("run {}", runs_in_round_));
}

std::string ServiceSampler::probe(Side side) {
  const auto session = start_servers({side}, launcher_.conditions());
  const std::string output = ask(*session, "run 1").front().output;
  session->finish();
  return launcher_.neutral(output);
}

void ServiceSampler::start(Scenario& record) {
  // The slower side decides, or a large regression would make the rounds endless.
  double run_ms = 0;
  bool times_itself = spec_.client_reports;
  for (const Side side : order_of(record, {.first = Side::kHead})) {
    const auto session = start_servers({side}, launcher_.conditions());
    Round round = ask(*session, "run 1").front();
    if (round.ms < 2 * kTimedMs) round = ask(*session, "run 1").front();
    run_ms = std::max(run_ms, round.ms);
    times_itself |= read_load_report(round.output).has_value();
    session->finish();
  }
  if (!times_itself) runs_in_round_ = static_cast<std::uint64_t>(std::ceil(kRoundMs / run_ms));
  rounds_ = static_cast<std::uint64_t>(
      std::clamp(std::ceil(kTimedMs / run_ms / static_cast<double>(runs_in_round_)), 1.0, 20.0));
}

ServiceSampler::Values ServiceSampler::values_of(const Pair& pair, Side side, const Round& round) {
  const process::Turns& turns = round.exit.turns;
  const auto runs = static_cast<double>(runs_in_round_);
  // What the server's CPU time is divided among: runs of the client, or its requests.
  double units = runs;
  Values values;
  if (spec_.client_reports) {
    const auto report = read_report(side, round.output);
    if (!report)
      throw SideFailure(side,
                        R"(client printed no line that is a JSON object, such as {"wallMs":41.2})");
    for (const auto& [metric, value] : report->values)
      values.emplace_back(metric,
                          Reading{value, clock_.factor_of_mean(pair, side, metric, value, turns)});
  } else if (const auto load = read_load_report(round.output)) {
    if (!load->errors.empty() || load->requests_per_second <= 0)
      throw SideFailure(side, "server failed requests: " +
                                  (load->errors.empty() ? "none was answered" : load->errors));
    units = load->requests_per_second * round.ms / 1000;
    values.emplace_back(Metric{"requests", "time", "/s", Direction::kHigher},
                        Reading{load->requests_per_second, 1 / turns.share()});
  } else {
    values.emplace_back(Metric{"wall", "time", "ms"}, Reading{round.ms / runs, turns.share()});
  }
  values.emplace_back(Metric{"serverCpu", "serverCpu", "ms"}, Reading{round.server_cpu_ms / units});
  for (auto& [metric, value] : values)
    metric.repetitions = rounds_ * static_cast<std::uint64_t>(std::max(1.0, units));
  return values;
}

std::string ServiceSampler::checksum_of(Side side, const Round& round) const {
  if (spec_.client_reports) return read_report(side, round.output).value_or(Report{}).checksum;
  if (spec_.check_output == OutputCheck::kNone) return "";
  Strings lines = split(launcher_.neutral(round.output), "\n");
  if (spec_.check_output == OutputCheck::kSorted) std::ranges::sort(lines);
  return "output " + sha256(join(lines, "\n"));
}

void ServiceSampler::take_samples(Scenario& record, Pair& pair, Session& session) {
  for (std::uint64_t i = 0; i < rounds_; ++i) run_round(session);
  PerSide<std::vector<Round>> rounds;
  for (std::uint64_t i = 0; i < rounds_; ++i) {
    std::vector<Round> both = run_round(session);
    for (std::size_t place = 0; place < both.size(); ++place)
      rounds[session.sides()[place]].push_back(std::move(both[place]));
  }
  session.finish();
  for (const Side side : session.sides()) {
    Sample& sample = sample_in(pair, side);
    std::map<std::string, std::pair<Metric, std::vector<Reading>>> readings;
    for (const auto& round : rounds[side]) {
      for (const auto& [metric, value] : values_of(pair, side, round)) {
        table_.add(record, metric);
        readings.try_emplace(metric.name, metric, std::vector<Reading>())
            .first->second.second.push_back(value);
      }
      span_at(sample, 0) += span_of(round.exit.turns, round.ms * round.exit.turns.share());
      sample.escaped |= round.exit.escaped;
    }
    for (const auto& [name, own] : readings)
      table_.put(record, sample, own.first, {mean_of(own.second)});
    table_.put(record, sample, {"serverRss", "serverRss", "B"},
               {{rounds[side].back().server_peak_bytes}});
    sample.checksum = checksum_of(side, rounds[side].back());
  }
}

void ServiceSampler::sample(Scenario& record, Batch batch) {
  Pair& pair = *batch.front();
  launcher_.begin_pair();
  const std::vector<Side> order = order_of(record, pair);
  if (pair.lockstep) {
    take_samples(record, pair, *start_servers(order, launcher_.lockstep_conditions(record, pair)));
    return;
  }
  for (const Side side : order)
    take_samples(record, pair, *start_servers({side}, launcher_.conditions()));
}

std::optional<Rehearsal> ServiceSampler::rehearse(const Metric& /*metric*/, Side side) {
  const auto session = start_servers({side}, launcher_.conditions());
  const std::string request = fmt::format("run {}", rounds_ * runs_in_round_);
  ask(*session, request);
  Rehearsal rehearsal{rounds_ * runs_in_round_, Clock::now()};
  const auto load = read_load_report(ask(*session, request).front().output);
  rehearsal.ended = Clock::now();
  if (load) rehearsal.ms_per_call = 1000 / std::max(load->requests_per_second, 1e-3);
  ask(*session, "stop");
  session->finish();
  return rehearsal;
}

}  // namespace benchpair
