#include "runner/corpus/corpus_sampler.hpp"

#include <algorithm>

#include "common/files/sha256.hpp"

namespace benchpair {
namespace {

std::string checksum_of(const Answers& answers) {
  std::string text;
  for (const auto& answer : answers)
    text += fmt::format("{} {}\n{}", name_of(answer.status), answer.text.size(), answer.text);
  return sha256(text);
}

/// One pass over a small corpus would leave a just-in-time compiler still at work.
void warm_up(Implementation& implementation, InputSpan inputs) {
  constexpr double kWarmUpMs = 2000;
  constexpr int kMostWarmUps = 100;
  double spent = 0;
  for (int i = 0; i < kMostWarmUps && spent < kWarmUpMs; ++i) {
    const Pass pass = implementation.pass(inputs);
    if (pass.fault) return;
    spent += pass.milliseconds;
  }
}

}  // namespace

std::string CorpusSampler::probe(Side side) {
  const Pass pass = rivals_[side].pass(corpus_.inputs());
  if (pass.fault) throw SideFailure(side, pass.fault->text);
  return checksum_of(pass.answers);
}

void CorpusSampler::add_group(Scenario& record, std::string name, const Contest& contest,
                              const std::vector<std::size_t>& indexes) {
  Group& group = groups_.emplace_back();
  for (const std::size_t index : indexes) group.inputs.push_back(corpus_.inputs()[index]);
  for (const Side side : kSides) {
    Answers answers;
    for (const std::size_t index : indexes) answers.push_back(contest.answers[side][index]);
    group.checksums[side] = checksum_of(answers);
  }
  record.metrics.push_back({.name = std::move(name), .quantity = "time", .unit = "ms"});
}

void CorpusSampler::start(Scenario& record) {
  const Inputs& inputs = corpus_.inputs();
  const Contest contest = rivals_.contest(inputs);
  CorpusCheck& check = record.corpus.emplace(CorpusCheck{.inputs = inputs.size()});
  std::vector<std::size_t> kept;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (const auto bucket = contest.buckets.find(i); bucket != contest.buckets.end()) {
      ++check.left_out[std::string(bucket->second == Bucket::kOther ? "other difference"
                                                                    : name_of(bucket->second))];
    } else if (contest.answers.base[i].status == Reception::kRejected) {
      ++check.left_out["both reject"];
    } else {
      kept.push_back(i);
    }
  }
  if (kept.empty())
    throw RunError(
        "no input is accepted by both sides with the same result; `bench-run corpus diverge` shows "
        "how they differ");
  add_group(record, "total", contest, kept);
  check.checksums = groups_.front().checksums;
  if (rivals_[Side::kBase].is_filter())
    record.method.emplace_back("a line filter's times include its start-up; a worker's do not");

  // About a quarter each, but inputs of one length stay together.
  const auto length = [&](std::size_t index) { return inputs[index].size(); };
  std::ranges::stable_sort(kept, {}, length);
  const std::ptrdiff_t quarter = (std::ssize(kept) + 3) / 4;
  for (auto first = kept.begin(); first != kept.end();) {
    const auto end = std::ranges::upper_bound(
        kept, length(first[std::min(quarter, kept.end() - first) - 1]), {}, length);
    if (end - first < std::ssize(kept))
      add_group(record, fmt::format("length {} to {}", length(*first), length(end[-1])), contest,
                {first, end});
    first = end;
  }
}

void CorpusSampler::sample(Scenario& record, Batch batch) {
  Pair& pair = *batch.front();
  const int replicate = pair.phase == Phase::kMeasure ? pair.trial : -1;
  const bool is_new = std::exchange(replicate_, replicate) != replicate;
  if (is_new) {
    observations_ = 0;
    rivals_.launcher().begin_pair();
  }
  // One observation in each order is enough for the breakdown, which decides nothing.
  const std::size_t groups = observations_++ < 2 ? groups_.size() : 1;
  for (const Side side : order_of(record, pair)) {
    Implementation& implementation = rivals_[side];
    if (is_new && !implementation.is_filter()) {
      implementation.restart();
      warm_up(implementation, groups_.front().inputs);
    }
    Sample& sample =
        pair.samples[side].emplace(Sample{.checksum = groups_.front().checksums[side]});
    for (std::size_t i = 0; i < groups; ++i) {
      const Pass pass = implementation.pass(groups_[i].inputs);
      if (pass.fault)
        throw SideFailure(side,
                          "failed on inputs that it took in the untimed pass: " + pass.fault->text);
      sample.values.push_back({pass.milliseconds});
      if (const std::string checksum = checksum_of(pass.answers);
          checksum != groups_[i].checksums[side])
        sample.checksum = checksum;
    }
  }
}

}  // namespace benchpair
