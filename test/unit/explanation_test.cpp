// Which functions a profile names, from stacks that are made up.

#include "common/evidence/explanation.hpp"
#include "common/artifact/serialize.hpp"
#include "runner/elf/symbols.hpp"
#include "test/unit/fake_profile.hpp"

namespace benchpair::test {
namespace {

Strings names_in(const Explanation& explanation) {
  Strings names;
  for (const auto& growth : explanation.functions) names.push_back(growth.function.name);
  return names;
}

TEST(Explanation, RanksByGrowthInTimeAndNotByHeat) {
  Profile profile = profile_of({{"main;hot", 800, 800},
                                {"main;small", 100, 250},
                                {"main;small;tiny", 20, 70},
                                {"main;faster", 80, 80}});
  profile.calls = 10;
  const Explanation explanation = explain(profile);
  ASSERT_THAT(names_in(explanation), ElementsAre("small", "tiny"));
  const Growth& small = explanation.functions.front();
  EXPECT_DOUBLE_EQ(small.amount, 15);
  EXPECT_DOUBLE_EQ(small.share, 0.75);
  EXPECT_DOUBLE_EQ(small.sides.base.self, 10);
  EXPECT_DOUBLE_EQ(small.sides.head.total, 32);
  EXPECT_DOUBLE_EQ(explanation.totals.head, 120);
}

TEST(Explanation, ShareThatRisesBecauseAnotherFellIsNoGrowth) {
  EXPECT_THAT(names_in(explain(profile_of({{"main;a", 500, 500}, {"main;b", 500, 100}}))),
              testing::IsEmpty());
}

TEST(Explanation, LibraryTimeIsItsCallersAndWaitingIsNobodys) {
  const Explanation explanation = explain(profile_of({{"main;parse;std_sort;std_swap", 100, 400},
                                                      {"main;fetch;std_sleep;waiting", 0, 200},
                                                      {"main;save;std_write;kernel", 10, 110},
                                                      {"main;fetch", 300, 300}}));
  ASSERT_THAT(names_in(explanation), ElementsAre("parse", "waiting", "kernel"));
  EXPECT_EQ(explanation.functions[0].via, "std_sort");
  EXPECT_EQ(explanation.functions[1].via, "fetch");
  EXPECT_EQ(explanation.functions[2].via, "save");
}

TEST(Explanation, RenamingInliningAndSplittingOffAreNoGrowth) {
  const Explanation explanation = explain(profile_of({{"main;old", 500, 0},
                                                      {"main;new", 0, 500},
                                                      {"main;a", 50, 250},
                                                      {"main;a;inlined", 200, 0},
                                                      {"main;b", 250, 50},
                                                      {"main;b;split", 0, 200},
                                                      {"main;c", 50, 150}}));
  EXPECT_THAT(names_in(explanation), ElementsAre("c"));
}

TEST(Explanation, AddedFunctionAnswersForWhatItTakesBeyondTheOneThatItReplaces) {
  const Explanation explanation = explain(profile_of({{"main;load;hash", 200, 0},
                                                      {"main;load;scan", 0, 500},
                                                      {"main;save;check", 0, 100},
                                                      {"main;save", 100, 100}}));
  ASSERT_THAT(names_in(explanation), ElementsAre("scan", "check"));
  EXPECT_DOUBLE_EQ(explanation.functions[0].amount, 300);
  EXPECT_EQ(explanation.functions[0].replaces, "hash");
  EXPECT_TRUE(explanation.functions[1].added);
  EXPECT_EQ(explanation.functions[1].replaces, "");
}

TEST(Explanation, GrowthMustPassStudentsTest) {
  // For change / (200 + change), SciPy's one-sided ttest_1samp gives p = 0.0192 and 0.0215.
  for (const auto& [least, is_named] : {std::pair(6U, true), std::pair(5U, false)}) {
    Profile profile = profile_of({{"work", 100, 100}}, 0, 1, 4);
    const std::array changes{least, 20U, 30U, 40U};
    for (std::size_t i = 0; i < changes.size(); ++i) profile.head[i].counts[0] += changes[i];
    EXPECT_EQ(explain(profile).functions.size(), is_named ? 1 : 0);
  }
}

/// For a function that grows from 20 counts to `grown`, among others that stay.
void expect_seldom_named_or_hidden(double grown, double noise, std::size_t runs) {
  int named = 0;
  int found = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    std::vector<Spent> spent{{"main;hot", 120, 120}, {"main;small", 20, 20}};
    for (int i = 0; i < 12; ++i) spent.push_back({fmt::format("main;f{}", i), 5, 5});
    named += explain(profile_of(spent, noise, seed, runs)).functions.empty() ? 0 : 1;
    spent[1].head = grown;
    const Strings names = names_in(explain(profile_of(spent, noise, seed, runs)));
    found += !names.empty() && names.front() == "small" ? 1 : 0;
  }
  EXPECT_LE(named, 10);
  EXPECT_GE(found, 195);
}

TEST(ExplanationProperty, NoiseSeldomNamesAFunctionOrHidesOne) {
  expect_seldom_named_or_hidden(60, 0.1, 10);
}

TEST(ExplanationProperty, FourRunsAtChangingSpeedsNameAHugeGrowth) {
  expect_seldom_named_or_hidden(600, 0.3, 4);
}

TEST(Explanation, ProfileThatPointsOutsideItselfIsRefused) {
  const auto refusal = [](const std::function<void(Profile&)>& spoil) {
    Scenario scenario = scenario_of({1});
    spoil(scenario.profiles.emplace_back(profile_of({{"main;work", 1, 2}})));
    return refusal_of(
        [&] { std::ignore = read_artifact(write_artifact({.scenarios = {scenario}}), "a.json"); });
  };
  EXPECT_EQ(refusal([](Profile&) {}), "nothing was refused");
  EXPECT_THAT(refusal([](Profile& profile) { profile.metric = 1; }), HasSubstr("no such metric"));
  EXPECT_THAT(refusal([](Profile& profile) { profile.stacks[0][1] = 2; }),
              HasSubstr("stacks[0][1]"));
  EXPECT_THAT(refusal([](Profile& profile) { profile.head[3].stacks[0] = 1; }),
              HasSubstr("head[3].stacks[0]"));
  EXPECT_THAT(refusal([](Profile& profile) { profile.head.pop_back(); }),
              HasSubstr("as many runs"));
  EXPECT_THAT(refusal([](Profile& profile) { profile.base[0].counts.clear(); }),
              HasSubstr("one for each"));
  EXPECT_THAT(refusal([](Profile& profile) { profile.stacks[0].clear(); }), HasSubstr("stacks[0]"));
}

TEST(Symbols, LoseWhatDiffersBetweenBuilds) {
  using enum FunctionKind;
  const std::vector<std::pair<const char*, Function>> cases{
      {"parse.constprop.0", {"parse"}},
      {"_ZN4json6Reader5parseEPKcm.cold", {"json::Reader::parse"}},
      {"_ZNSt6vectorIiSaIiEE9push_backERKi",
       {"std::vector<int, std::allocator<int> >::push_back", kLibrary}},
      {"_ZN3app5parse17h0123456789abcdefE.llvm.42", {"app::parse"}},
      {"_ZN43_$LT$app..Row$u20$as$u20$core..cmp..Ord$GT$3cmp17h0123456789abcdefE.llvm.7",
       {"<app::Row as core::cmp::Ord>::cmp"}},
      {"_RNvCs15kBYyAo9fc_7mycrate7example", {"mycrate::example"}},
      {"_RINvMCs4Jz2Mtfmu5I_1vINtB3_5IndexNtNtCslNYArtu3iFV_5alloc6string6StringE5smallKj3_EB3_",
       {"v::Index::small"}},
      {"_RNvXs1_Cs4Jz2Mtfmu5I_1vSmNtB5_4Walk4walk.llvm.9", {"<[u32] as v::Walk>::walk"}},
      {"_RNvXs0_Cs4Jz2Mtfmu5I_1vINtNtCslNYArtu3iFV_5alloc3vec3VechENtB5_4Walk4walk",
       {"<alloc::vec::Vec as v::Walk>::walk"}},
      {"_RNvMNtCsgEmfK2I1SDS_4core3stre4trim", {"str::trim", kLibrary}},
      {"_RINvNtNtCsjrHSEGnQ3l9_3std3sys9backtrace28___rust_begin_short_backtraceFEhuECs4Jz2Mtfmu5I_"
       "1v",
       {"std::sys::backtrace::__rust_begin_short_backtrace", kLibrary}},
      {"_ZN4core5slice4sort7recurse17h0123456789abcdefE",
       {"core::slice::sort::recurse", kLibrary}}};
  for (const auto& [symbol, function] : cases) {
    EXPECT_EQ(profiling::function_of_symbol(symbol).name, function.name);
    EXPECT_EQ(profiling::function_of_symbol(symbol).kind, function.kind) << symbol;
  }
}

}  // namespace
}  // namespace benchpair::test
