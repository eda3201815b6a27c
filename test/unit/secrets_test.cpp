#include "runner/compare/secrets.hpp"

#include "test/unit/support.hpp"

namespace benchpair::test {
namespace {

std::string after_learning(const std::string& command) {
  Secrets secrets;
  secrets.learn_command(command);
  return secrets.hidden(command);
}

TEST(Secrets, ValueIsHiddenWhereItsPlaceOrItsLookGivesItAway) {
  for (const auto& [command, shown] : std::map<std::string, std::string>{
           {"A=hunter22 run", "A=${A} run"},
           {"env DB_URL='a b-cdefghijk' run", "env DB_URL='${DB_URL}' run"},
           {"PGPASSWORD=abc psql abc", "PGPASSWORD=${PGPASSWORD} psql abc"},
           {"cmake -DAPI_TOKEN=abc .", "cmake -DAPI_TOKEN=${DAPI_TOKEN} ."},
           {"run --api-key=abc-defghijk", "run --api-key=${API_KEY}"},
           {"run --password 'abc'", "run --password '${PASSWORD}'"},
           {"curl -H 'Authorization: Bearer abc.defghijk'",
            "curl -H 'Authorization: Bearer ${Bearer}'"},
           {"curl -u me:abc x", "curl -u me:${PASSWORD} x"},
           {"get 'https://me:p@ss@host/?token=abc&n=1'",
            "get 'https://me:${PASSWORD}@host/?token=${token}&n=1'"},
           {"login a1b2c3d4e5f6g7h8", "login ${SECRET}"}})
    EXPECT_EQ(after_learning(command), shown);
}

TEST(Secrets, OrdinaryCommandStaysAsItIs) {
  for (const char* command :
       {"NODE_ENV=production N=10000000 CC=gcc-12 CFLAGS='-O2 -g' PYTHONPATH=src/lib:{dir}/x run",
        "go test -bench=BenchmarkSha256Sum1024 --max-tokens 100 --key=2 kind=very-slow",
        "sort --key name ssh://git@host/a target/deps/bench-0123456789abcdef",
        "git checkout 0123456789abcdef0123456789abcdef01234567 && TOKEN=$TOKEN make"})
    EXPECT_EQ(after_learning(command), command);
}

TEST(Secrets, VariablesValueIsHiddenInAnyText) {
  Secrets secrets;
  secrets.learn_variables({{"NPM_TOKEN", "abcdefgh"},
                           {"X", "a1b2c3d4e5f6g7h8"},
                           {"DATABASE", "db://me:abc-defgh@host"},
                           {"DEPLOY_KEY", "first-line-of-a-key\nsecond-line-of-a-key"},
                           {"POSTGRES_PASSWORD", "postgres"},
                           {"JOB", "parse-json"}});
  EXPECT_EQ(secrets.hidden("abcdefgh/a1b2c3d4e5f6g7h8 abc-defgh second-line-of-a-key"),
            "${NPM_TOKEN}/${X} ${PASSWORD} ${DEPLOY_KEY_3}");
  EXPECT_EQ(secrets.hidden("postgres parse-json x://a:b@c"), "postgres parse-json x://a:***@c");
}

TEST(Secrets, HomeFolderIsLeftOutOnlyWhereAPathBeginsWithIt) {
  Secrets secrets;
  secrets.learn_variables({{"HOME", "/home/me"}});
  EXPECT_EQ(secrets.fit_to_publish("/home/me -I/home/me/a '/home/me/b' /home/meg a/home/me"),
            "${HOME} -I${HOME}/a '${HOME}/b' /home/meg a/home/me");
}

TEST(SecretsProperty, DifferentCommandsStayDifferentAndLoseTheirValues) {
  stats::Random random(1);
  constexpr std::string_view kCharacters = "abcXYZ019_.+=:@%-";
  Secrets secrets;
  std::set<std::string> commands;
  for (int i = 0; i < 200; ++i) {
    std::string value = "canary-value";
    for (auto more = random.below(6); more > 0; --more)
      value += kCharacters[random.below(kCharacters.size())];
    const std::string command = (i % 2 == 0 ? "A=" : "run --token ") + value + " x";
    secrets.learn_command(*commands.insert(command).first);
  }
  std::set<std::string> shown;
  for (const auto& command : commands)
    EXPECT_FALSE(contains(*shown.insert(secrets.hidden(command)).first, "canary")) << command;
  EXPECT_EQ(shown.size(), commands.size());
}

}  // namespace
}  // namespace benchpair::test
