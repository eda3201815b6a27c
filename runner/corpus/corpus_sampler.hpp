#pragma once

#include "runner/corpus/rivals.hpp"
#include "runner/measures/process_sampler.hpp"

namespace benchpair {

/// Times two implementations over the inputs on which they agree.
class CorpusSampler : public ProcessSampler {
 public:
  CorpusSampler(Launcher launcher, const Corpus& corpus, const cli::Arguments& arguments)
      : rivals_(std::move(launcher), arguments), corpus_(corpus) {}

  /// The untimed pass.
  void start(Scenario& record) override;
  void sample(Scenario& record, Batch batch) override;
  std::string probe(Side side) override;
  Launcher& launcher() override { return rivals_.launcher(); }

 private:
  /// The whole corpus, or its inputs of one range of lengths.
  struct Group {
    Inputs inputs;
    PerSide<std::string> checksums;
  };

  void add_group(Scenario& record, std::string name, const Contest& contest,
                 const std::vector<std::size_t>& indexes);

  Rivals rivals_;
  const Corpus& corpus_;
  std::vector<Group> groups_;
  std::optional<int> replicate_;
  int observations_ = 0;
};

}  // namespace benchpair
