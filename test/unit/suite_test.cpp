#include "common/suite/suite.hpp"
#include "common/suite/keys.hpp"
#include "runner/checkout/tree.hpp"
#include "runner/measures/report_line.hpp"
#include "runner/process/run.hpp"
#include "test/unit/support.hpp"

namespace benchpair::test {
namespace {

Suite suite_with(const std::string& lines, const Overrides& flags = {}) {
  return parse_suite(
      "threshold = \"3%\"\n[[scenario]]\nname = \"one\"\ncommand = \"run {size} {n}\"\n" + lines,
      "bench.toml", flags);
}

std::string refusal_with(const std::string& lines) {
  return refusal_of([&] { std::ignore = suite_with(lines); });
}

TEST(SuiteFile, FlagsOverrideTheScenarioWhichOverridesTheTop) {
  EXPECT_DOUBLE_EQ(suite_with("").scenarios[0].decision.threshold, 0.03);
  EXPECT_DOUBLE_EQ(suite_with("threshold = 0.2").scenarios[0].decision.threshold, 0.2);
  EXPECT_DOUBLE_EQ(
      suite_with("threshold = 0.2", {{"threshold", {"7%"}}}).scenarios[0].decision.threshold, 0.07);
}

TEST(SuiteFile, DefaultProtocolFollowsWhatIsMeasured) {
  const auto protocol = [](const std::string& lines) {
    return suite_with(lines).scenarios[0].decision.protocol();
  };
  EXPECT_EQ(protocol(""), Protocol::kSequential);
  EXPECT_EQ(protocol("sizes = [1, 2]"), Protocol::kSequential);
  EXPECT_EQ(protocol("measure = \"worker\""), Protocol::kSequential);
  EXPECT_EQ(protocol("measure = \"worker\"\ndrift-threshold = 0.2"), Protocol::kBlocks);
  EXPECT_EQ(protocol("measure = \"go\""), Protocol::kSequential);
  EXPECT_EQ(protocol("runs = 3"), Protocol::kTrials);
  EXPECT_EQ(suite_with("").scenarios[0].decision.pairing, Pairing::kAuto);
  EXPECT_EQ(suite_with("blocks = 30").scenarios[0].decision.pairing, Pairing::kConsecutive);
  EXPECT_EQ(suite_with("blocks = 30\nmeasure = \"worker\"").scenarios[0].decision.pairing,
            Pairing::kAuto);
  EXPECT_FALSE(suite_with("").scenarios[0].decision.precision);
}

TEST(SuiteFile, ParametersMakeAGridThatSharesTheErrorRate) {
  const Suite suite = suite_with(R"(parameters = { n = [1, 2], mode = ["a", "b c"] })");
  ASSERT_EQ(suite.scenarios.size(), 4);
  EXPECT_EQ(suite.scenarios[3].name, "one (mode=b c, n=2)");
  EXPECT_EQ(suite.scenarios[3].decision.as<SequentialRules>().family, 4);
}

TEST(SuiteFile, GateHasAShortAndALongForm) {
  const auto gates = [](const std::string& value) {
    return suite_with("gate = " + value).scenarios[0].decision.gates;
  };
  EXPECT_THAT(gates(R"(["wall", "rss"])"), ElementsAre(Gate{"wall"}, Gate{"rss"}));
  EXPECT_THAT(gates(R"({ cpu = "50%", rss = { direction = "higher" } })"),
              ElementsAre(Gate{"cpu", 0.5}, Gate{"rss", {}, Direction::kHigher}));
  EXPECT_THAT(gates(R"([{ metric = "rss", threshold = "25%" }])"), ElementsAre(Gate{"rss", 0.25}));
}

TEST(SuiteFile, SizesInAnyOrderAreSorted) {
  EXPECT_THAT(suite_with("sizes = [40, 10, 20]").scenarios[0].sizes, ElementsAre(10, 20, 40));
}

TEST(SuiteFile, SlopeAndGrowthHaveTheirOwnLimits) {
  const Decision decision = suite_with(R"(slope-threshold = "100%"
      slope-precision = "300%"
      growth-threshold = 4.5
      growth-precision = "20%")")
                                .scenarios[0]
                                .decision;
  EXPECT_DOUBLE_EQ(decision.scaling.slope_threshold, 1);
  EXPECT_DOUBLE_EQ(decision.scaling.slope_precision.value(), 2);
  EXPECT_DOUBLE_EQ(decision.scaling.growth_threshold, 4.5);
  EXPECT_DOUBLE_EQ(decision.scaling.growth_precision.value(), 0.2);
  EXPECT_THAT(refusal_with("growth-threshold = 0.5"), HasSubstr("growth-threshold"));
}

TEST(SuiteFile, MistakesAreNamedWithTheirLine) {
  EXPECT_EQ(refusal_with("treshold = 1"),
            "bench.toml:5: treshold: unknown key; did you mean 'threshold'?");
  EXPECT_THAT(refusal_with("precision = 5"), HasSubstr("expected a percentage"));
  EXPECT_THAT(refusal_with("sizes = [5]"), HasSubstr("at least two sizes"));
  EXPECT_THAT(refusal_with("sizes = [5, 5]"), HasSubstr("is repeated"));
  EXPECT_THAT(refusal_with("sizes = [0, 5]"), HasSubstr("from 1 to"));
  EXPECT_THAT(refusal_with("blocks = 4"), HasSubstr("from 20 to"));
  EXPECT_THAT(refusal_with("gate = \"wal\""), HasSubstr("did you mean 'wall'"));
  EXPECT_THAT(refusal_with("measure = \"ready\""), HasSubstr("needs the text"));
  EXPECT_THAT(refusal_with("cpus = 2\npairing = \"lockstep\""),
              HasSubstr("not pinned to a single CPU"));
  EXPECT_THAT(refusal_with("prepare = \"a | b\""), HasSubstr("needs a shell"));
  EXPECT_THAT(refusal_with("[[scenario]]\nname = \"one\"\ncommand = \"x\""),
              HasSubstr("used twice"));
  EXPECT_THAT(refusal_with("env = "), HasSubstr("bench.toml:5:"));
  EXPECT_THAT(refusal_of([] { std::ignore = parse_suite("share = [\"../x\"]", "s"); }),
              HasSubstr("inside the project"));
}

TEST(SuiteFile, CrlfAndAByteOrderMarkChangeNothing) {
  const Suite suite = parse_suite(
      "\xEF\xBB\xBF\r\n[[scenario]]\r\ncommand = '''\r\nrun\r\n  fast'''\r\n\r\n", "bench.toml");
  EXPECT_THAT(split_words(suite.scenarios.at(0).commands.head), ElementsAre("run", "fast"));
}

TEST(Words, SplitAsAShellDoes) {
  EXPECT_THAT(split_words(R"( a,b 'c d'"e\"f" g\ h '' "\n" '|')"),
              ElementsAre("a,b", "c de\"f", "g h", "", "\\n", "|"));
  EXPECT_THAT(refusal_of([] { std::ignore = split_words("a 'b"); }), HasSubstr("never closed"));
}

TEST(Words, LeadingAssignmentsAreVariables) {
  Strings words = split_words("A=1 B_2='x $y' ./a=b C=3");
  EXPECT_EQ(take_assignments(words), (Variables{{"A", "1"}, {"B_2", "x $y"}}));
  EXPECT_THAT(words, ElementsAre("./a=b", "C=3"));
  EXPECT_THAT(refusal_of([] { std::ignore = split_words("PATH=bin:$PATH run"); }),
              HasSubstr("needs a shell"));
}

TEST(Words, ShellVariableIsTheShellsOwnOrElseThePlaceholder) {
  const auto output = [](const char* script) {
    return process::run({.words = command_words(script, {{"dir", "/a b'}"}}, true)}).output;
  };
  EXPECT_EQ(output(R"(dir=in; echo "${dir}" {dir})"), "in /a b'}\n");
  EXPECT_EQ(output(R"(echo "${dir}/x")"), "/a b'}/x\n");
}

TEST(WordsProperty, PlaceholderStaysOneWordWithOrWithoutAShell) {
  stats::Random random(1);
  for (int round = 0; round < 100; ++round) {
    const std::string value = hostile_text(random);
    EXPECT_THAT(split_words(shell_word(value)), ElementsAre(value));
    for (const bool shell : {false, true}) {
      const Strings words =
          command_words(R"(printf '<%s>' {v} "{v}" '{v}')", {{"v", value}}, shell);
      EXPECT_EQ(process::run({.words = words}).output, fmt::format("<{0}><{0}><{0}>", value));
    }
  }
}

TEST(Suite, KeyWithTooManyPartsIsRefusedHoweverItIsSpelled) {
  for (const char* part : {".a", R"( . "a,=#")", ".'\\'", R"(."\"")"}) {
    std::string key = "a";
    for (int i = 0; i < 100'000; ++i) key += part;
    for (const std::string& text : {key + "=1", '[' + key + ']', "b = {" + key + "=1}"}) {
      EXPECT_THAT([&] { std::ignore = parse_suite("x = \"\"\"\"\"\"\"\n" + text, "s.toml"); },
                  testing::ThrowsMessage<InputError>(HasSubstr("s.toml:2: a key has too many")));
    }
  }
  const std::string dots(100, '.');
  EXPECT_EQ(parse_suite("# it's " + dots + "\ncommand = 'a" + dots + "'", "").scenarios.size(), 1);
}

TEST(Fixtures, PatternsMatchFilesAndFolders) {
  const Strings files{"bench/a.js", "bench/deep/b.js", "benchmark.js", "src/c_test.go"};
  EXPECT_THAT(matching(files, {"bench/**"}), ElementsAre("bench/a.js", "bench/deep/b.js"));
  EXPECT_THAT(matching(files, {"bench"}), ElementsAre("bench/a.js", "bench/deep/b.js"));
  EXPECT_THAT(matching(files, {"*.js", "**/*_test.go"}),
              ElementsAre("benchmark.js", "src/c_test.go"));
}

TEST(ReportLine, IsTheLastObjectWithUnitsFromSuffixes) {
  const auto report =
      read_report(Side::kHead,
                  "{\"wallMs\":1}\r\n{\"parseUs\":1500,\"opsPerSecond\":9,\"label\":\"x\","
                  "\"checksum\":7}\r\n{broken}\ndone")
          .value();
  ASSERT_EQ(report.values.size(), 2);
  EXPECT_EQ(report.values[0].first.unit, "ms");
  EXPECT_EQ(report.values[0].second, 1.5);
  EXPECT_EQ(report.values[1].first.better, Direction::kHigher);
  EXPECT_EQ(report.checksum, "7");
}

TEST(ReportLine, BrokenLastOneIsNotPassedOverAndEarlierKeysAreNamed) {
  for (const char* broken :
       {R"({"wallMs":12,50})", "{'wallMs': 12}", R"({"wall)", "{\n  \"wallMs\": 12\n}"})
    EXPECT_THROW(std::ignore = read_report(Side::kHead, std::string("{\"wallMs\":1}\n") + broken),
                 RunError)
        << broken;
  EXPECT_THAT(read_report(Side::kHead, "{\"parseMs\":1,\"wallMs\":2}\n{\"wallMs\":1}")->passed_over,
              ElementsAre("parseMs"));
}

TEST(Ownership, PolicyNoticesEachKeyThatLoosensTheSamples) {
  const auto unmet = [](const std::string& theirs, const std::string& ours) {
    const Suite own = parse_suite("command = 'x {size}'\n" + theirs, "theirs.toml");
    const Suite policy = parse_suite("command = 'x {size}'\n" + ours, "policy.toml");
    Strings keys;
    for (const auto& [key, values] :
         unmet_settings(sampling_settings(own, own.scenarios[0]), policy, policy.scenarios[0]))
      keys.push_back(key);
    return join(keys, " ");
  };
  EXPECT_EQ(unmet("check-sides = false\nexit-codes = [0, 1]\ncpu = 'none'", ""),
            "check-sides cpu exit-codes");
  EXPECT_EQ(unmet("check-output = 'sorted'", "cpus = 2\ncheck-output = true\nsizes = [1, 2]"),
            "check-output cpus sizes");
  // Stricter, or harmless.
  EXPECT_EQ(unmet("check-output = true\ncpu = 1\ntimeout = 5",
                  "check-sides = false\nexit-codes = [1, 0]"),
            "");
}

}  // namespace
}  // namespace benchpair::test
