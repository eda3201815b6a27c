#include "common/artifact/serialize.hpp"
#include "common/report/json.hpp"
#include "test/unit/inert_property.hpp"
#include "test/unit/support.hpp"

namespace benchpair::test {
namespace {

std::string small_artifact() {
  return write_artifact({.scenarios = {scenario_of({1.5, 1})}});
}

std::string refusal_of_artifact(const std::string& text) {
  return refusal_of([&] { std::ignore = read_artifact(text, "a.json"); });
}

TEST(ArtifactReader, NamesTheFileThePlaceAndTheCause) {
  const std::string good = small_artifact();
  EXPECT_THAT(refusal_of_artifact(""), HasSubstr("a.json"));
  EXPECT_THAT(refusal_of_artifact(replace_all(good, "150", "-1")),
              HasSubstr("scenarios[0].pairs[0].head.values[0]"));
  EXPECT_THAT(refusal_of_artifact(replace_all(good, "150", "NaN")),
              HasSubstr("scenarios[0].pairs[0].head.values[0]"));
  EXPECT_THAT(refusal_of_artifact(replace_all(good, "150", "1e999")),
              HasSubstr("scenarios[0].pairs[0].head.values[0]"));
  EXPECT_THAT(refusal_of_artifact(replace_all(good, "150", "1,2")), HasSubstr("more values than"));
  EXPECT_THAT(refusal_of_artifact(replace_all(good, "\"schemaVersion\":4", "\"schemaVersion\":5")),
              HasSubstr("newer"));
  EXPECT_THAT(
      refusal_of_artifact(replace_all(good, "\"resamples\":2000", "\"resamples\":2000000000")),
      HasSubstr("resamples"));
  EXPECT_THAT(refusal_of_artifact(replace_all(good, "\"first\":", "\"part\":1,\"first\":")),
              HasSubstr("pairs[0].part: the scenario has no such part"));
  EXPECT_THAT(
      refusal_of_artifact(replace_all(good, "\"values\":", "\"firstMetric\":1,\"values\":")),
      HasSubstr("more values than"));
  EXPECT_THAT(refusal_of_artifact(std::string(1'000'000, '[')), HasSubstr("32"));
}

TEST(ArtifactProperty, EveryTruncationIsRefused) {
  const std::string good = small_artifact();
  for (std::size_t length = 0; length + 1 < good.size(); length += 7)
    EXPECT_THAT(refusal_of_artifact(good.substr(0, length)), HasSubstr("a.json"));
}

TEST(ArtifactProperty, WritingAndReadingLosesNothing) {
  stats::Random random(1);
  for (int round = 0; round < 30; ++round) {
    Artifact artifact{.seed = random.next(),
                      .warnings = {valid_utf8(hostile_text(random))},
                      .scenarios = {scenario_of(noisy(1, 3, 20, random.next()))}};
    artifact.scenarios[0].name = valid_utf8(hostile_text(random));
    const Artifact read = read_artifact(write_artifact(artifact), "a.json");
    EXPECT_EQ(write_artifact(read), write_artifact(artifact));
    EXPECT_EQ(report::json(analyze(read)), report::json(analyze(artifact)));
  }
}

TEST(ArtifactProperty, DamagedTextIsRefusedOrAnalyzed) {
  stats::Random random(2);
  const std::string good = read_file(fs::path(BENCHPAIR_SOURCE) / "test/frozen/v2-sequential.json");
  int analyzed = 0;
  for (int round = 0; round < 300; ++round) {
    std::string text = good;
    text[random.below(text.size())] = "0123456789e-[]{},\""[random.below(18)];
    const std::string refusal = refusal_of([&] {
      analyzed += static_cast<int>(analyze(read_artifact(text, "a.json")).scenarios.size());
    });
    EXPECT_TRUE(refusal == "nothing was refused" || refusal.starts_with("a.json")) << refusal;
  }
  EXPECT_GT(analyzed, 10);
}

TEST(InertProperty, AnyTextStaysInItsCellAndOutOfMarkup) {
  stats::Random random(3);
  for (int round = 0; round < 5000; ++round) {
    const std::string text = hostile_text(random);
    EXPECT_TRUE(stays_in_its_cell(text)) << text;
    EXPECT_EQ(markup_text(text).find_first_of("<>\"'\n\x1b"), std::string::npos);
  }
}

TEST(Json, ListPastItsLimitIsRefusedBeforeAnyOfItIsKept) {
  std::string text = "[";
  for (int i = 0; i < 5'000'001; ++i) text += "0,";
  EXPECT_THAT([&] { const json::Document document(text, "a.json"); },
              testing::ThrowsMessage<InputError>(HasSubstr("a.json: too many items in one list")));
}

}  // namespace
}  // namespace benchpair::test
