#include "runner/compare/side_check.hpp"

#include <algorithm>

#include "common/support/inert.hpp"
#include "runner/checkout/same_code.hpp"
#include "runner/checkout/servers.hpp"
#include "runner/checkout/shared_packages.hpp"
#include "runner/checkout/shared_state.hpp"
#include "runner/checkout/tripwire.hpp"

namespace benchpair {
namespace {

using Shared = Sharing::Kind;

bool names_head(const ScenarioSpec& spec) {
  std::string all = spec.commands.base + spec.service + spec.input + join(spec.prepare, " ");
  for (const auto& [name, value] : spec.environment) all += value;
  return contains(all, "{head}");
}

/// Nothing for an empty subject.
void note_sharing(Scenario& record, Shared kind, std::string_view subject) {
  constexpr std::size_t kLongestSubject = 500;
  if (!subject.empty() && std::ranges::count(record.shared, kind, &Sharing::kind) == 0)
    record.shared.push_back({kind, one_line(subject, kLongestSubject)});
}

}  // namespace

std::unique_ptr<ProcessSampler> SideCheck::sampler_in(const Folders& folders) const {
  return make_sampler_(Launcher(spec_, folders, measuring_supervisor(), seed_));
}

std::optional<std::string> SideCheck::probe(const Folders& folders) const {
  try {
    return sampler_in(folders)->probe(Side::kBase);
  } catch (const SideFailure&) {
    return std::nullopt;
  }
}

Sighting SideCheck::begin_sighting() const {
  Sighting sighting{.began = process::file_clock_now(),
                    .names_head = names_head(spec_),
                    .prepares = !spec_.prepare.empty(),
                    .variables = spec_.environment};
  sighting.variables.insert(inherited_environment().begin(), inherited_environment().end());
  return sighting;
}

void SideCheck::require_base_source() const {
  const auto bare = probe(workspace_.without_base_source());
  if (!bare) return;
  // Where other exit codes count as success, "file not found" may well be one of them.
  if (spec_.exit_codes != std::vector{0} && bare != probe(workspace_.folders())) return;
  throw RunError(
      "the base's command also succeeds in a folder without the base's files, so it does not run "
      "the base's code, and both sides would be the same. "
      "Reach the code by a relative path or {{dir}}, and keep it out of `fixtures` and `share`; {}",
      kWayOutOfChecks);
}

void SideCheck::require_own_code(const Sighting& sighting) const {
  const std::string finding = find_same_code(workspace_.facts(), sighting);
  if (finding.empty()) return;
  workspace_.distrust_builds();
  throw RunError("both sides would run the same code: {}; {}", one_line(finding, finding.size()),
                 kWayOutOfChecks);
}

Sighting SideCheck::opened_by_base(const std::vector<fs::path>& files, Scenario& record) const {
  Sighting sighting = begin_sighting();
  std::vector<fs::path> suspects = files;
  for (int run = 0; run < 2 && !suspects.empty(); ++run) {
    process::OpenWatch watch(suspects);
    sampler_in(workspace_.folders())->survey(Side::kBase);
    const std::set<fs::path> opened = watch.take_opened();
    if (opened.empty() && !watch.is_whole())
      note_sharing(record, Shared::kUnwatched, count_of(suspects.size(), "file"));
    suspects.assign(opened.begin(), opened.end());
  }
  for (const auto& file : suspects) sighting.logs.base.used[file];
  return sighting;
}

void SideCheck::watch_untraced(Scenario& record) const {
  const SideFacts& facts = workspace_.facts();
  const Launcher launcher(spec_, workspace_.folders(), measuring_supervisor(), seed_);
  const fs::path program = process::find_program(launcher.command(Side::kBase)).value_or("");
  std::vector<fs::path> files = installed_copies(facts, program, begin_sighting().variables);
  std::ranges::move(foreign_files_of_the_user(facts), std::back_inserter(files));
  std::ranges::move(foreign_files_of_the_head(facts), std::back_inserter(files));
  // Any program on the path may be one that both builds installed there.
  const std::vector<fs::path> built = programs_of_the_last_build(facts);
  files.insert(files.end(), built.begin(), built.end());
  Sighting sighting = opened_by_base(files, record);
  for (const auto& file : built) {
    if (sighting.logs.base.used.contains(file)) sighting.logs.head.used[file];
  }
  require_own_code(sighting);
  record.method.emplace_back(
      "the command could not be traced here, so the files that differ were watched instead");
}

void SideCheck::weigh(const Sighting* sighting, Scenario& record) {
  const SideFacts& facts = workspace_.facts();
  // A server may read its files anew for each request.
  if (!facts.server.empty() &&
      (facts.server_has_the_change ||
       (!names_head(spec_) &&
        !opened_by_base(foreign_files_of_the_head(facts), record).logs.base.used.empty())))
    note_sharing(record, Shared::kServer, facts.server);

  if (sighting != nullptr) require_own_code(*sighting);
  // It may reach its files in a way that a trace does not show, so a run without them decides.
  if (sighting == nullptr || !uses_own_files(facts, sighting->logs.base.used))
    require_base_source();
  if (sighting == nullptr && record.shared.empty()) watch_untraced(record);
  workspace_.trust_builds();
  note_sharing(record, Shared::kPackage, find_shared_package(facts, sighting));
  if (sighting == nullptr) return;

  note_sharing(record, Shared::kServer, find_outside_server(facts, *sighting));
  note_sharing(record, Shared::kHandedFile, find_handed_file(facts, *sighting).native());
  note_sharing(record, Shared::kScratchFile, find_scratch_file(facts, *sighting).native());
  if (const auto program = ignored_program(facts, sighting->logs.base.used)) {
    record.notes.push_back(
        fmt::format("the base ran {} from your checkout, where git ignores it; if it is built from "
                    "the code, both sides ran the same build",
                    quote(program->string())));
  }
}

void SideCheck::weigh_builds(Scenario& record) const {
  workspace_.trust_builds();
  const Sighting nothing_ran;
  note_sharing(record, Shared::kPackage, find_shared_package(workspace_.facts(), &nothing_ran));
}

void SideCheck::look_again(Scenario& record) {
  constexpr int kMostLooks = 3;
  const std::set<fs::path> opened = workspace_.watch_on_checkout().take_opened();
  if (opened.empty() || ++second_looks_ > kMostLooks || !record.shared.empty()) return;
  require_own_code(opened_by_base({opened.begin(), opened.end()}, record));
}

}  // namespace benchpair
