#include "analyzer/folded.hpp"

#include "common/evidence/explanation.hpp"
#include "common/report/phrases.hpp"
#include "common/support/inert.hpp"

namespace benchpair::report {
namespace {

std::string frame(std::string_view name) {
  const std::string text = replace_all(trim(one_line(name, kLongestFunctionName)), ";", ",");
  // At the start of a line, "::" would be a workflow command.
  return text.empty() || text.starts_with("::") ? "_" + text : text;
}

}  // namespace

std::string folded(const AnalyzedRuns& analyzed) {
  std::vector<std::pair<std::string, const Profile*>> profiles;
  const auto scenarios = analyzed.scenarios();
  for (std::size_t i = 0; i < scenarios.size(); ++i) {
    for (const auto& profile : scenarios[i]->profiles) {
      profiles.emplace_back(
          title(analyzed.analysis.scenarios[i]) + ": " +
              scenarios[i]->metrics[profile.metric].name +
              (profile.figure ? fmt::format(" {}", name_of(*profile.figure)) : ""),
          &profile);
    }
  }
  if (profiles.empty())
    throw InputError(
        "--format folded: there are no stacks; bench-run takes them after a regression, or with "
        "--explain always");
  std::string text;
  for (const auto& [name, profile] : profiles) {
    const std::vector<PerSide<double>> counts = summed_counts(*profile);
    for (std::size_t i = 0; i < counts.size(); ++i) {
      Strings frames;
      if (profiles.size() > 1) frames.push_back(frame(name));
      for (const std::size_t function : profile->stacks[i])
        frames.push_back(frame(profile->functions[function].name));
      text += fmt::format("{} {:.0f} {:.0f}\n", join(frames, ";"), counts[i].base, counts[i].head);
    }
  }
  return text;
}

}  // namespace benchpair::report
