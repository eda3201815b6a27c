#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <numbers>

#include "common/analysis/analyze.hpp"
#include "common/files/files.hpp"
#include "common/report/phrases.hpp"
#include "common/report/reason.hpp"
#include "common/stats/random.hpp"

namespace benchpair::test {

using testing::ElementsAre;
using testing::HasSubstr;

inline fs::path reference_folder() {
  return fs::path(BENCHPAIR_SOURCE) / "../shared/formats";
}

#define SKIP_WITHOUT_REFERENCES() \
  if (!fs::exists(reference_folder())) GTEST_SKIP() << "skipped: the reference files are absent"

inline double normal(stats::Random& random) {
  const double radius = std::sqrt(-2 * std::log(1 - random.uniform()));
  return radius * std::cos(2 * std::numbers::pi * random.uniform());
}

/// The message of the InputError that `work` throws.
inline std::string refusal_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const InputError& error) {
    return error.what();
  }
  return "nothing was refused";
}

inline Sample sample_of(const stats::Values& values) {
  Sample sample;
  for (const double value : values) sample.values.push_back({value});
  return sample;
}

/// One gated `wall`, with a base of 100 ms and these ratios, in alternating order.
inline Scenario scenario_of(const stats::Values& ratios, Decision decision = {}) {
  decision.gates = {{"wall"}};
  decision.resamples = 2000;
  Scenario scenario{
      .name = "one", .measure = "exit", .decision = decision, .metrics = {{"wall", "wall", "ms"}}};
  for (const double ratio : ratios) {
    scenario.pairs.push_back({.first = kSides.at(scenario.pairs.size() % 2),
                              .seconds = 0.2,
                              .samples = {sample_of({100}), sample_of({100 * ratio})}});
  }
  return scenario;
}

inline stats::Values noisy(double ratio, double sd, std::size_t count, std::uint64_t seed = 1) {
  stats::Random random(seed);
  stats::Values ratios;
  while (ratios.size() < count) ratios.push_back(ratio * std::exp(sd * normal(random)));
  return ratios;
}

inline ScenarioResult result_of(const Scenario& scenario) {
  return analyze(Artifact{.scenarios = {scenario}}).scenarios.front();
}

inline Endpoint endpoint_of(const ScenarioResult& result, std::string_view name) {
  const auto found = std::ranges::find(result.endpoints, name, &Endpoint::name);
  if (found == result.endpoints.end()) throw std::out_of_range(std::string(name));
  return *found;
}

/// Of the endpoint with that name, or else of the first.
inline std::string reason_of(const ScenarioResult& result, std::string_view name = "") {
  return report::reason(result,
                        name.empty() ? result.endpoints.front() : endpoint_of(result, name));
}

inline std::string notes_of(const ScenarioResult& result) {
  std::string text;
  for (const auto& note : report::notes(result)) text += note.text + ' ' + note.untrusted + '\n';
  return text;
}

/// Bytes that favour the characters which parsers and renderers care about.
inline std::string hostile_text(stats::Random& random) {
  static const Strings pieces{"`",  "|",  "\\",   "\n",           "\r", "##", "[",  "<b>",
                              "@a", " ",  "\xFF", "\xE2\x80\xAE", "é",  "'",  "\"", "{",
                              "}",  "$x", "a",    "\x1b",         ";",  "\t"};
  std::string text;
  for (std::size_t count = random.below(12); count > 0; --count)
    text += pieces[random.below(pieces.size())];
  return text;
}

}  // namespace benchpair::test
