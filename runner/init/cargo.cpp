#include <algorithm>

#include "common/json/document.hpp"
#include "common/suite/words.hpp"
#include "runner/init/proposal.hpp"

namespace benchpair::init {
namespace {

// The flag wins over a CARGO_TARGET_DIR, which both sides would share.
constexpr std::string_view kOwnTarget = " --target-dir {dir}/target";

/// What a package's benchmarks in one harness need.
struct Use {
  std::set<std::string> features;
  bool is_in_sources = false;
};

std::optional<Measure> harness_of_target(const json::Node& package, const std::string& source) {
  if (contains(source, "#[bench]") || contains(source, "feature(test)")) return Measure::kLibtest;
  std::optional<Measure> found;
  for (const auto& dependency : package["dependencies"].items()) {
    for (const Measure measure : {Measure::kCriterion, Measure::kDivan}) {
      const std::string_view name = traits_of(measure).name;
      if (contains(dependency["name"].text(), name) && (!found || contains(source, name)))
        found = measure;
    }
  }
  return found;
}

std::map<Measure, Use> uses_in(const Project& project, const json::Node& package,
                               const fs::path& folder) {
  std::map<Measure, Use> uses;
  for (const auto& target : package["targets"].items()) {
    if (target["kind"].at(0).text() != "bench") continue;
    const auto harness = harness_of_target(package, project.text(target["src_path"].text()));
    if (!harness) continue;
    Use& use = uses[*harness];
    for (const auto& feature : target["required-features"].items_or_none())
      use.features.insert(feature.text());
  }
  if (!project.find(folder / "src/**/*.rs", "#[bench]").empty())
    uses[Measure::kLibtest].is_in_sources = true;
  return uses;
}

/// By its manifest, as a dependency may have the package's name.
void propose_package(const Project& project, const json::Node& package, Proposal& proposal) {
  for (const auto& target : package["targets"].items()) {
    if (target["kind"].at(0).text() == "bin")
      proposal.programs.push_back(shell_word("target/release/" + target["name"].text()));
  }
  const fs::path manifest =
      fs::path(package["manifest_path"].text()).lexically_relative(project.folder());
  const fs::path folder = manifest.parent_path();
  const auto uses = uses_in(project, package, folder);
  std::set<std::string> features;
  for (const auto& [measure, use] : uses) features.insert(use.features.begin(), use.features.end());
  for (const auto& [measure, use] : uses) {
    // `#[bench]` is unstable, and the variable lets any release compile it.
    const std::string command = fmt::format(
        "{}cargo bench{}{} {}{}", uses.contains(Measure::kLibtest) ? "RUSTC_BOOTSTRAP=1 " : "",
        folder.empty() ? "" : as_words({manifest}, "--manifest-path"),
        as_words(features, "--features"), use.is_in_sources ? "--benches" : "--bench '*'",
        kOwnTarget);
    proposal.build.push_back(command + " --no-run");
    proposal.scenarios.push_back(
        {(folder / traits_of(measure).name).string(), command, measure, "target"});
  }
}

}  // namespace

void propose_cargo(const Project& project, Proposal& proposal) {
  Strings manifests = project.find("**/Cargo.toml");
  if (manifests.empty()) return;
  proposal.kinds.emplace_back("Cargo");
  proposal.image = "rust:latest";
  proposal.first_steps.emplace_back(
      R"(In Rust, run `cargo add --dev divan`, add [[bench]] with name = "work" and harness = false
  to Cargo.toml, and write benches/work.rs:
    fn main() { divan::main() }
    #[divan::bench]
    fn work() -> u64 { your_crate::work(divan::black_box(1000)) })");
  std::ranges::stable_sort(manifests, {}, &std::string::size);
  std::set<fs::path> known;
  for (const fs::path manifest : manifests) {
    // A crate outside the workspace is an example or a fuzzer, unless it says otherwise.
    const bool is_top = manifest == manifests.front();
    if (known.contains(project.folder() / manifest) ||
        (!is_top && !contains(project.text(manifest), "[[bench]]")))
      continue;
    const process::Outcome described = project.ask(
        {"cargo", "metadata", "--no-deps", "--format-version=1", "--manifest-path", manifest});
    if (!proposal.has_answered(
            "cargo", described,
            fmt::format("The benchmarks of {} are left out.", manifest.string())))
      return;
    const json::Document document(described.output, "cargo metadata");
    for (const auto& package : document.root()["packages"].items()) {
      if (is_within(package["manifest_path"].text(), project.folder()) &&
          known.insert(package["manifest_path"].text()).second)
        propose_package(project, package, proposal);
    }
  }
  if (proposal.scenarios.empty() && project.has("Cargo.toml"))
    proposal.build.push_back(fmt::format("cargo build --release{}", kOwnTarget));
}

}  // namespace benchpair::init
