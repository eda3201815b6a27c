#include "runner/corpus/rivals.hpp"

#include <algorithm>

#include "common/support/log.hpp"

namespace benchpair {
namespace {

void sort_into_buckets(Contest& contest) {
  contest.buckets.clear();
  for (std::size_t i = 0; i < contest.answers.base.size(); ++i) {
    if (const auto bucket = bucket_of(contest.answers.base[i], contest.answers.head[i]))
      contest.buckets.emplace_hint(contest.buckets.end(), i, *bucket);
  }
}

}  // namespace

Rivals::Rivals(Launcher launcher, const cli::Arguments& arguments)
    : launcher_(std::move(launcher)),
      base_(launcher_, Side::kBase, arguments.text("reject", kDefaultRejection)),
      head_(launcher_, Side::kHead, arguments.text("reject", kDefaultRejection)),
      canonicalizer_(arguments.text("canonicalize")) {}

Contest Rivals::contest(InputSpan inputs) {
  Contest contest{.answers = {answer_all(base_, inputs), answer_all(head_, inputs)}};
  sort_into_buckets(contest);
  if (!contest.buckets.empty() && base_.is_filter()) confirm(inputs, contest);
  if (!canonicalizer_.empty()) drop_equivalent(contest);
  return contest;
}

/// A filter that lost one line and added another has shifted the answers in between. Those then
/// look like disagreements, so all of these are asked again.
void Rivals::confirm(InputSpan inputs, Contest& contest) {
  for (const Side side : kSides) {
    Answers& answers = contest.answers[side];
    std::vector<std::size_t> indexes;
    Inputs doubted;
    for (const auto& [index, bucket] : contest.buckets) {
      if (answers[index].is_fault() || contest.answers[other(side)][index].is_fault()) continue;
      indexes.push_back(index);
      doubted.push_back(inputs[index]);
    }
    Answers again = answer_with_care((*this)[side], doubted);
    bool moved = false;
    for (std::size_t i = 0; i < indexes.size(); ++i) {
      moved |= answers[indexes[i]] != again[i];
      answers[indexes[i]] = std::move(again[i]);
    }
    if (moved)
      log::warning(
          fmt::format("the {}'s answers depend on the other lines: it loses, adds or reorders "
                      "lines, or keeps state",
                      name_of(side)));
  }
  sort_into_buckets(contest);
}

void Rivals::drop_equivalent(Contest& contest) {
  std::vector<std::size_t> indexes;
  Strings outputs;
  for (const auto& [index, bucket] : contest.buckets) {
    if (contest.answers.base[index].status != Reception::kAccepted ||
        contest.answers.head[index].status != Reception::kAccepted)
      continue;
    indexes.push_back(index);
    for (const Side side : kSides)
      outputs.push_back(replace_all(contest.answers[side][index].text, "\n", "\\n"));
  }
  const Answers canonical = Helper(canonicalizer_, launcher_.spec(), Measure::kExit, "")
                                .answer(Inputs(outputs.begin(), outputs.end()));
  for (std::size_t i = 0; i < indexes.size(); ++i) {
    if (!bucket_of(canonical[2 * i], canonical[2 * i + 1])) contest.buckets.erase(indexes[i]);
  }
}

Helper::Helper(const std::string& command, const ScenarioSpec& like, Measure measure,
               const std::string& rejection)
    : spec_{.commands = {command, command},
            .measure = measure,
            .shell = like.shell,
            .timeout_seconds = like.timeout_seconds,
            .pinned = false},
      launcher_(spec_, {.sides = {fs::current_path(), fs::current_path()}}, process::chores(), 0),
      implementation_(launcher_, Side::kHead, rejection) {}

void write_disagreement(json::Writer& out, std::string_view input, const Contest& contest,
                        std::size_t index) {
  out.field("input", input);
  out.field("bucket", name_of(contest.buckets.at(index)));
  for (const Side side : kSides) {
    const Answer& answer = contest.answers[side][index];
    out.key(name_of(side)).object([&] {
      out.field("status", name_of(answer.status));
      out.field("output", answer.text);
    });
  }
}

}  // namespace benchpair
