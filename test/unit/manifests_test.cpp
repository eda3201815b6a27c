#include "runner/checkout/manifests.hpp"

#include "test/unit/support.hpp"

namespace benchpair::test {
namespace {

/// With "1" and then "2" in place of each "%".
std::set<std::string> changed_in(const std::string& file, const std::string& text) {
  const TemporaryFolder folder;
  const PerSide<fs::path> roots{folder.path() / "base", folder.path() / "head"};
  write_file(roots.base / file, replace_all(text, "%", "1"));
  // As another editor saves it.
  write_file(roots.head / file,
             "\xEF\xBB\xBF" + replace_all(replace_all(text, "%", "2"), "\n", "\r\n\r\n"));
  return changed_packages(roots, file).keys;
}

TEST(Manifests, UpgradeNamesItsPackageAndNoOther) {
  for (const auto& [file, text] : std::vector<std::pair<std::string, std::string>>{
           {"package.json", R"({"devDependencies": {"a-b": "^%", "same": "1"}})"},
           {"package.json", R"({"pnpm": {"overrides": {"a-b@<3": "%", "same": "1"}}})"},
           {"package-lock.json",
            R"({"packages": {"node_modules/same/node_modules/a-b": {"version": "%"}}})"},
           {"pyproject.toml", "[project]\ndependencies = ['A_b[x]>=%', 'same']"},
           {"pyproject.toml", "[dependency-groups]\ndev = ['a.b==%', 'same']"},
           {"pyproject.toml", "[tool.poetry.dependencies]\na-b = {version = '%'}\nsame = '1'"},
           {"uv.lock", "[[package]]\nname = 'a-b'\nversion = '%'\n[[package]]\nname = 'same'"},
           {"requirements/dev.txt", "same==1\na-b==%  # as same needs\n"},
           {"yarn.lock", "same@1:\n  version \"1\"\n\"a-b@^1\":\n  version \"1.%\"\n"},
           {"pnpm-lock.yaml", "packages:\n  same@1: {}\n  a-b@%: {}\n"},
           {"setup.py", "setup(\n  name='same',\n  install_requires=['a-b>=%'])"},
           {"pom.xml", "<artifactId>a-b</artifactId>\n<version>%</version>\n<x>same</x>"},
           {"patches/a-b+1.0.patch", "%"}}) {
    EXPECT_THAT(changed_in(file, text), testing::Contains("a-b")) << file << text;
    EXPECT_THAT(changed_in(file, text), testing::Not(testing::Contains("same"))) << file << text;
  }
  EXPECT_THAT(changed_in("package.json", R"({"dependencies": {"@types/a": "%"}})"),
              ElementsAre("@types/a"));
  EXPECT_THAT(changed_in("patches/@types+a+1.patch", "%"), ElementsAre("@types/a"));
}

TEST(Manifests, ChangeElsewhereNamesNone) {
  for (const auto& [file, text] : std::vector<std::pair<std::string, std::string>>{
           {"package.json",
            R"({"version": "%", "scripts": {"a": "a %"}, "dependencies": {"a": "1"}})"},
           {"package-lock.json", R"({"version": "%", "packages": {"": {"version": "%"}}})"},
           {"pyproject.toml", "[project]\nversion = '%'\ndependencies = ['a']\n[tool.a]\nb = %"},
           {"uv.lock", "[[package]]\nname = 'a'\nversion = '%'\nsource = {editable = '.'}"},
           {"requirements.txt", "# a %\na==1\n"},
           {"setup.py", "setup(\n  version='%',\n  install_requires=['a>=1'])"},
           {"README.md", "a==%"}})
    EXPECT_THAT(changed_in(file, text), ElementsAre()) << file;
}

}  // namespace
}  // namespace benchpair::test
