#include "runner/corpus/commands.hpp"

#include <algorithm>

#include "common/support/inert.hpp"
#include "runner/compare/compare.hpp"
#include "runner/compare/delivery.hpp"
#include "runner/compare/request.hpp"
#include "runner/corpus/corpus_sampler.hpp"
#include "runner/corpus/fuzz.hpp"
#include "runner/corpus/split.hpp"

namespace benchpair {
namespace {

Overrides checked_defaults(const cli::Arguments& arguments, Overrides more) {
  const bool has_base = arguments.has("baseline") || arguments.has("base-directory");
  if (arguments.operands().size() < (has_base ? 1 : 2))
    throw InputError(
        "name two implementations: 'BASE COMMAND' 'HEAD COMMAND', or one command and --baseline");
  // Only so that `budget` is read.
  more["protocol"] = {"sequential"};
  more["measure"] = {arguments.choice("measure", "exit|worker")};
  return more;
}

/// Builds both sides, and hands them to an untimed tool.
template <typename Tool>
int with_rivals(const cli::Arguments& arguments, Tool tool) {
  Request request(arguments, arguments.text("output"),
                  checked_defaults(arguments, {{"timeout", {"10"}}, {"cpu", {"none"}}}));
  const Suite& suite = request.suite();
  const TemporaryFolder scratch;
  Workspace workspace(suite, request.sources(), scratch.path());
  workspace.build();
  const std::uint64_t seed = suite.seed.value_or(fresh_seed());
  Rivals rivals(
      Launcher(suite.scenarios.front(), workspace.folders(), measuring_supervisor(), seed),
      arguments);
  tool(rivals, seed);
  return kExitPass;
}

std::string bucket_summary(const Inputs& inputs, const Contest& contest) {
  constexpr std::size_t kExamples = 3;
  std::vector<std::vector<std::size_t>> buckets(Names<Bucket>::kValues.size());
  for (const auto& [index, bucket] : contest.buckets)
    buckets[static_cast<std::size_t>(bucket)].push_back(index);
  std::erase(buckets, std::vector<std::size_t>());
  std::ranges::stable_sort(buckets, std::greater{}, &std::vector<std::size_t>::size);
  std::string text = fmt::format("The two disagree on {} of {}.\n", contest.buckets.size(),
                                 count_of(inputs.size(), "distinct input"));
  for (auto& members : buckets) {
    text += fmt::format("\n{}: {}\n", name_of(contest.buckets.at(members.front())), members.size());
    std::ranges::stable_sort(members, {}, [&](std::size_t index) { return inputs[index].size(); });
    members.resize(std::min(members.size(), kExamples));
    for (const std::size_t index : members) {
      text += fmt::format("  input {}\n", quote(inputs[index]));
      for (const Side side : kSides) {
        const Answer& answer = contest.answers[side][index];
        text += fmt::format("    {} {}: {}\n", name_of(side), name_of(answer.status),
                            quote(answer.text));
      }
    }
  }
  return text;
}

int diverge(const cli::Arguments& arguments) {
  const Corpus corpus(arguments.required("corpus"));
  const fs::path output = arguments.text("output");
  if (!output.empty()) require_writable(output);
  return with_rivals(arguments, [&](Rivals& rivals, std::uint64_t /*seed*/) {
    const Contest contest = rivals.contest(corpus.inputs());
    std::string lines;
    for (const auto& entry : contest.buckets) {
      json::Writer out;
      out.object(
          [&] { write_disagreement(out, corpus.inputs()[entry.first], contest, entry.first); });
      lines += out.line();
    }
    if (!output.empty()) write_file(output, lines);
    write_result({}, bucket_summary(corpus.inputs(), contest));
    for (const Side side : kSides) {
      const Answers& answers = contest.answers[side];
      const auto misaligned = std::ranges::count(answers, Reception::kMisaligned, &Answer::status);
      if (misaligned > 0)
        throw SideFailure(
            side, fmt::format("loses or adds lines for {}; a filter must give one line for each",
                              count_of(static_cast<std::size_t>(misaligned), "input")));
      if (answers.size() > 1 && std::ranges::all_of(answers, &Answer::is_fault))
        throw SideFailure(side, "fails on every input: it " + answers.front().text);
    }
  });
}

int compare_speed(const cli::Arguments& arguments) {
  constexpr std::uint64_t kMostReplicates = 1000;
  const Corpus corpus(arguments.required("corpus"));
  Request request(arguments, arguments.text("output"),
                  checked_defaults(arguments, {{"timeout", {"60"}}}));
  const std::uint64_t replicates = arguments.whole("replicates").value_or(20);
  if (replicates < 2 || replicates > kMostReplicates)
    throw InputError("--replicates: expected 2 to {}, found {}", kMostReplicates, replicates);
  const auto margin = parse_number(arguments.text("equivalence-margin", "1.1"));
  if (!margin || *margin < 1 || *margin > 1000)
    throw InputError("--equivalence-margin: expected a factor such as 1.1, found {}",
                     quote(arguments.text("equivalence-margin")));
  request.suite().scenarios.front().decision = {
      .rules =
          CorpusRules{.replicates = static_cast<int>(replicates), .equivalence_margin = *margin}};
  const fs::path path = artifact_path(arguments);
  const auto make_sampler = [&](Launcher launcher) {
    return std::make_unique<CorpusSampler>(std::move(launcher), corpus, arguments);
  };
  return deliver(
      compare(request.suite(), request.sources(), {.make_sampler = make_sampler, .draft = path}),
      path, arguments);
}

int run_fuzzer(const cli::Arguments& arguments) {
  return with_rivals(arguments,
                     [&](Rivals& rivals, std::uint64_t seed) { fuzz(rivals, arguments, seed); });
}

}  // namespace

std::vector<cli::Subcommand> corpus_commands() {
  const std::vector<cli::Flag> corpus{
      {"corpus", "PATH", "A file with one input a line, or a folder with one a file"}};
  const std::vector<cli::Flag> running{
      {"measure", "exit|worker", "The commands are line filters (default), or workers"},
      {"reject", "PREFIX", "A filter's line that starts so rejects its input (default: ERROR)"},
      {"timeout", "SECONDS", "The longest that one process may take (default: 10; compare 60)"}};
  const auto rivals =
      cli::joined({running,
                   {{"canonicalize", "CMD", "A line filter that maps equivalent outputs to one"}},
                   side_flags()});
  return {
      {{"bench-run corpus compare",
        "Time both over the inputs on which they agree.",
        {"--corpus PATH 'BASE COMMAND' 'HEAD COMMAND' [OPTION...]"},
        cli::joined({corpus,
                     {{"output", "FILE", "The artifact (default: under reports/benchmarks/)"},
                      {"verbose", "", "Also show the raw medians, and how they were measured"},
                      {"replicates", "N", "Default, and least for a verdict: 20"},
                      {"equivalence-margin", "FACTOR", "Default: 1.1"}},
                     rivals})},
       compare_speed},
      {{"bench-run corpus diverge",
        "Find the inputs on which they disagree.",
        {"--corpus PATH --output FILE 'BASE COMMAND' 'HEAD COMMAND' [OPTION...]"},
        cli::joined({corpus, {{"output", "FILE", "One JSON line for each disagreement"}}, rivals})},
       diverge},
      {{"bench-run corpus split",
        "Sort inputs into classes by ordered rules.",
        {"--corpus PATH --output DIR --rule CLASS:TEST:ARGUMENT... [OPTION...]"},
        cli::joined({corpus,
                     {{"output", "DIR", "Gets CLASS.txt for each class"},
                      {"rule", "RULE",
                       "CLASS:matches:REGEX; CLASS:succeeds:CMD or fails, by exit code for each "
                       "input; CLASS:accepts:CMD or rejects, by an implementation"},
                      {"rest", "CLASS", "For inputs that no rule takes (default: other)"},
                      {"shell", "", "Run commands with /bin/sh"}},
                     running})},
       split_corpus},
      {{"bench-run corpus fuzz",
        "Generate inputs until they disagree, and shrink each find.",
        {"--grammar FILE --output FILE 'BASE COMMAND' 'HEAD COMMAND' [OPTION...]"},
        cli::joined(
            {{{"grammar", "FILE", "Rules to generate inputs from"},
              {"generator", "CMD", "Or a command that prints inputs for {seed} and {depth}"},
              {"output", "FILE", "Finds are appended here, one JSON line each"},
              {"budget", "SECONDS", "Stop after this long (default: at Ctrl-C)"},
              {"rounds", "N", "Stop after this many rounds"},
              {"max-depth", "N", "Start again from depth 1 after this (default: 8)"}},
             rivals})},
       run_fuzzer}};
}

}  // namespace benchpair
