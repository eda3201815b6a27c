#include "runner/corpus/fuzz.hpp"

#include <algorithm>
#include <set>

#include "common/support/inert.hpp"
#include "runner/corpus/grammar.hpp"
#include "runner/process/interrupt.hpp"

namespace benchpair {
namespace {

constexpr std::size_t kInputsPerRound = 500;
/// More would let one common bug starve the deeper rounds.
constexpr std::size_t kShrunkPerSymptom = 4;
constexpr std::size_t kCandidatesPerStep = 100;

struct Candidate {
  std::string text;
  /// Absent for a generator command's input.
  std::optional<Derivation> derivation;
};
using Candidates = std::vector<Candidate>;

/// What must stay the same while a find shrinks.
using Symptom = std::tuple<Bucket, Reception, Reception>;

std::optional<Symptom> symptom_of(const Contest& contest, std::size_t index) {
  if (!contest.buckets.contains(index)) return std::nullopt;
  return Symptom{contest.buckets.at(index), contest.answers.base[index].status,
                 contest.answers.head[index].status};
}

/// Distinct, not blank, and the shortest first.
Candidates tidied(Candidates candidates) {
  std::set<std::string> seen;
  std::erase_if(candidates, [&](const Candidate& candidate) {
    return trim(candidate.text).empty() || !seen.insert(candidate.text).second;
  });
  std::ranges::stable_sort(candidates, {},
                           [](const Candidate& candidate) { return candidate.text.size(); });
  return candidates;
}

Candidates without_pieces(const std::string& text) {
  Candidates shorter;
  const auto starts_character = [&](std::size_t at) {
    return at >= text.size() || (static_cast<unsigned char>(text[at]) & 0xC0U) != 0x80;
  };
  for (std::size_t length = text.size() / 2; length > 0;
       length = length > 4 ? length / 2 : length - 1) {
    for (std::size_t at = 0; at<text.size(); at += length> 4 ? length : 1) {
      if (starts_character(at) && starts_character(at + length))
        shorter.push_back({std::string(text).erase(at, length)});
    }
  }
  return shorter;
}

class Fuzzer {
 public:
  Fuzzer(Rivals& rivals, const cli::Arguments& arguments, std::uint64_t seed)
      : rivals_(rivals),
        seed_(seed),
        generator_(arguments.text("generator")),
        output_(arguments.required("output")) {
    if (arguments.has("grammar") == arguments.has("generator"))
      throw InputError("fuzz needs either --grammar or --generator");
    if (arguments.has("grammar")) grammar_.emplace(arguments.text("grammar"));
    require_writable(output_);
    const std::string earlier = fs::is_regular_file(output_) ? read_file(output_) : "";
    for (const auto line : split_lines(without_bom(earlier))) {
      if (const auto document = json::Document::try_object(line, output_))
        known_.insert(document->root()["input"].text_or_empty());
    }
    append_file(output_, earlier.empty() || earlier.ends_with('\n') ? "" : "\n");
  }

  void run_round(std::uint64_t round, int depth) {
    const Candidates candidates = generate(round, depth);
    const Contest contest = judge(candidates);
    tried_ += candidates.size();
    std::map<std::optional<Symptom>, std::size_t> shrunk;
    for (const auto& [index, bucket] : contest.buckets) {
      if (in_time() && shrunk[symptom_of(contest, index)]++ < kShrunkPerSymptom)
        record(candidates[index], contest, index, round, depth);
    }
  }

  void set_budget(double seconds) { budget_seconds_ = seconds; }
  [[nodiscard]] bool in_time() const { return seconds_since(started_) < budget_seconds_; }
  [[nodiscard]] std::string summary() const {
    return fmt::format("Tried {} with --seed {}; added {} to {}.\n", count_of(tried_, "input"),
                       seed_, count_of(found_, "new find"), output_.string());
  }

 private:
  [[nodiscard]] Candidates generate(std::uint64_t round, int depth) const {
    stats::Random random(seed_, std::to_string(round));
    Candidates candidates;
    while (grammar_ && candidates.size() < kInputsPerRound) {
      Derivation derivation = grammar_->generate(random, depth);
      candidates.push_back({grammar_->text(derivation), std::move(derivation)});
    }
    if (!grammar_) {
      const ScenarioSpec& spec = rivals_.launcher().spec();
      const Variables values{{"seed", std::to_string(random.below(INT32_MAX))},
                             {"depth", std::to_string(depth)}};
      process::Command command{.words = command_words(generator_, values, spec.shell)};
      command.environment = take_assignments(command.words);
      const auto outcome = process::run(command, {{.timeout_seconds = spec.timeout_seconds}});
      if (!outcome.succeeded())
        throw RunError("the generator {}{}", outcome.describe(), outcome.last_words());
      for (const auto line : split_lines(outcome.output)) candidates.push_back({std::string(line)});
    }
    return tidied(std::move(candidates));
  }

  [[nodiscard]] Contest judge(std::span<const Candidate> candidates) const {
    Inputs inputs;
    for (const auto& candidate : candidates) inputs.push_back(candidate.text);
    return rivals_.contest(inputs);
  }

  [[nodiscard]] Candidates smaller_than(const Candidate& find) const {
    if (!grammar_ || !find.derivation) return tidied(without_pieces(find.text));
    Candidates smaller;
    for (auto& derivation : grammar_->simplifications(*find.derivation)) {
      std::string text = grammar_->text(derivation);
      if (std::pair(text.size(), text) < std::pair(find.text.size(), find.text))
        smaller.push_back({std::move(text), std::move(derivation)});
    }
    return tidied(std::move(smaller));
  }

  /// Shrinks a find, and appends it unless it is known.
  void record(const Candidate& original, Contest contest, std::size_t index, std::uint64_t round,
              int depth) {
    const auto symptom = symptom_of(contest, index);
    Candidate find = original;
    Candidates smaller = smaller_than(find);
    for (std::size_t first = 0;
         first < smaller.size() && in_time() && !known_.contains(find.text);) {
      const auto batch =
          std::span(smaller).subspan(first, std::min(kCandidatesPerStep, smaller.size() - first));
      Contest tried = judge(batch);
      const auto same = std::ranges::find_if(tried.buckets, [&](const auto& entry) {
        return symptom_of(tried, entry.first) == symptom;
      });
      first += batch.size();
      if (same == tried.buckets.end()) continue;
      index = same->first;
      find = batch[index];
      contest = std::move(tried);
      smaller = smaller_than(find);
      first = 0;
    }
    if (!known_.insert(find.text).second) return;
    json::Writer out;
    out.object([&] {
      write_disagreement(out, find.text, contest, index);
      out.field("original", original.text);
      out.field("seed", seed_);
      out.field("round", round);
      out.field("depth", depth);
    });
    append_file(output_, out.line());
    ++found_;
    write_result({}, fmt::format("found at depth {}, {}: {}\n", depth,
                                 name_of(contest.buckets.at(index)), quote(find.text)));
  }

  Rivals& rivals_;
  std::uint64_t seed_;
  std::string generator_;
  fs::path output_;
  std::optional<Grammar> grammar_;
  std::set<std::string> known_;
  Clock::time_point started_ = Clock::now();
  double budget_seconds_ = 0;
  std::size_t tried_ = 0;
  std::size_t found_ = 0;
};

}  // namespace

void fuzz(Rivals& rivals, const cli::Arguments& arguments, std::uint64_t seed) {
  constexpr std::uint64_t kDeepest = 100;
  const std::uint64_t depths = arguments.whole("max-depth").value_or(8);
  if (depths < 1 || depths > kDeepest)
    throw InputError("--max-depth: expected 1 to {}, found {}", kDeepest, depths);
  const std::uint64_t rounds = arguments.whole("rounds").value_or(UINT64_MAX);
  Fuzzer fuzzer(rivals, arguments, seed);
  fuzzer.set_budget(arguments.has("budget")
                        ? rivals.launcher().spec().decision.as<SequentialRules>().budget_seconds
                        : 1e12);
  try {
    for (std::uint64_t round = 0; round < rounds && fuzzer.in_time(); ++round)
      fuzzer.run_round(round, static_cast<int>(1 + round % depths));
  } catch (const process::Interrupted&) {
    // Ctrl-C is how a run without a budget ends, and every find is on disk already.
  }
  write_result({}, fuzzer.summary());
}

}  // namespace benchpair
