#pragma once

#include "runner/compare/compare.hpp"

namespace benchpair {

/// Whether each side of one scenario runs its own code. Where both surely run the same, its methods
/// throw RunError; where they may, they say so in the record, which then cannot pass.
class SideCheck {
 public:
  SideCheck(const ScenarioSpec& spec, Workspace& workspace, const MakeSampler& make_sampler,
            std::uint64_t seed)
      : spec_(spec), workspace_(workspace), make_sampler_(make_sampler), seed_(seed) {}

  [[nodiscard]] bool base_can_run() const { return probe(workspace_.folders()).has_value(); }
  /// Without the logs, to be taken just before the sides are traced.
  [[nodiscard]] Sighting begin_sighting() const;

  /// After the sides' untimed runs. There is no sighting where those could not be traced.
  void weigh(const Sighting* sighting, Scenario& record);
  /// Of files that were built, where nothing runs.
  void weigh_builds(Scenario& record) const;
  /// Between samples, which are not traced. It costs nothing unless the user's files were opened.
  void look_again(Scenario& record);

 private:
  [[nodiscard]] std::unique_ptr<ProcessSampler> sampler_in(const Folders& folders) const;
  /// The base's exit code and output, if it succeeds there.
  [[nodiscard]] std::optional<std::string> probe(const Folders& folders) const;
  void require_base_source() const;
  void require_own_code(const Sighting& sighting) const;
  /// Those that are opened each time that the base runs alone. Once could be an editor's doing.
  [[nodiscard]] Sighting opened_by_base(const std::vector<fs::path>& files, Scenario& record) const;
  void watch_untraced(Scenario& record) const;

  const ScenarioSpec& spec_;
  Workspace& workspace_;
  const MakeSampler& make_sampler_;
  std::uint64_t seed_;
  int second_looks_ = 0;
};

}  // namespace benchpair
