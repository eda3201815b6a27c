// Checking the sides out. workspace_builds.cpp builds them.

#include "runner/checkout/workspace.hpp"

#include <algorithm>

#include "common/files/sha256.hpp"
#include "common/support/error.hpp"
#include "common/support/log.hpp"
#include "runner/checkout/manifests.hpp"
#include "runner/checkout/tree.hpp"
#include "runner/checkout/tripwire.hpp"
#include "runner/process/run.hpp"

namespace benchpair {
namespace {

void record_suite(const Suite& suite, SideProvenance& provenance) {
  std::string commands;
  std::string environment;
  for (const auto& spec : suite.scenarios) {
    commands +=
        fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n", spec.name, spec.commands.base, spec.commands.head,
                    spec.input, join(spec.prepare, "\n"), join(spec.cleanup, "\n"));
    commands += spec.service + join(spec.files, "\n");
    for (const auto& [name, value] : spec.environment)
      environment += fmt::format("{}\n{}={}\n", spec.name, name, value);
  }
  provenance.commands = sha256(commands);
  provenance.environment = sha256(environment);
  provenance.build =
      sha256(fmt::format("{}\n\n{}\n\n{}\n\n{}", join(suite.install, "\n"), join(suite.build, "\n"),
                         join(suite.setup, "\n"), join(suite.share, "\n")));
}

}  // namespace

Workspace::Workspace(const Suite& suite, const Sources& sources, const fs::path& scratch)
    : suite_(suite),
      sources_(sources),
      scratch_(fs::canonical(scratch)),
      shared_(sources.head.folder(), suite.share),
      in_place_(!sources.base && suite.build.empty() && suite.install.empty()) {
  facts_.has_build = !suite.build.empty();
  facts_.data = folders_.data = scratch_ / "data";
  fs::create_directories(folders_.data);
  check_out(Side::kHead);
  if (compares_revisions()) {
    check_out(Side::kBase);
    read_base_suite();
    take_given_fixtures();
    find_differences();
    if (checks_sides()) redirect_variables();
  } else {
    folders_.sides.base = folders_.sides.head;
    provenance_.base = provenance_.head;
  }
}

Workspace::~Workspace() {
  process::end_lingering();
  if (trust_ == Trust::kGiven || !facts_.builds.base || !facts_.builds.head) return;
  for (auto& build : builds_) build.spoil();
}

const Source& Workspace::source(Side side) const {
  return side == Side::kBase && sources_.base ? *sources_.base : sources_.head;
}

void Workspace::check_out(Side side) {
  const Source& from = source(side);
  SideProvenance& provenance = provenance_[side];
  provenance.tree = from.tree();
  record_suite(suite_, provenance);
  if (!sources_.suite.empty()) provenance.suite = sha256(read_file(sources_.suite));
  if (in_place_) {
    folders_.sides[side] = from.folder();
    return;
  }
  const fs::path root = checkout(side);
  fs::create_directories(root.parent_path());
  const fs::path& folder = folders_.sides[side] =
      from.prefix().empty() ? root : root / from.prefix();
  from.write_to(root);
  const Strings& files = checked_out_[side] = list_files(root);
  facts_.checkouts.roots[side] = root;
  if (provenance.tree.empty()) provenance.tree = hash_files(root, files);
  provenance.lock_files = hash_files(root, lock_files(files, from.prefix(), suite_.share));
  project_files_[side] = list_files(folder);
  fixtures_[side] = matching(project_files_[side], suite_.fixtures);
  provenance.fixtures = hash_files(folder, fixtures_[side]);
}

void Workspace::read_base_suite() {
  const fs::path& folder = folders_.sides.base;
  SideProvenance& provenance = provenance_.base;
  // The base has a suite of its own only where the head's is one of the project's files.
  const fs::path inside =
      fs::weakly_canonical(sources_.suite).lexically_relative(sources_.head.folder());
  if (sources_.suite.empty() || !is_within(folder / inside, checkout(Side::kBase)) ||
      !fs::exists(folders_.sides.head / inside))
    return;
  const bool exists = fs::is_regular_file(folder / inside);
  const std::string text = exists ? read_file(folder / inside) : "";
  if (sha256(text) == provenance.suite) return;
  provenance.suite = exists ? sha256(text) : "";
  try {
    const Suite own = exists ? parse_suite(text, inside) : Suite{};
    record_suite(own, provenance);
    record_suite(read_suite(sources_.suite), provenance_.head);
    auto& names = base_scenarios_.emplace();
    for (const auto& spec : own.scenarios) names.push_back(spec.name);
  } catch (const InputError&) {
    warnings_.emplace_back("the base's suite cannot be read, so no scenario counts as added");
  }
}

void Workspace::take_given_fixtures() {
  if (sources_.fixtures && !suite_.fixtures.empty()) {
    sources_.fixtures->write_to(scratch_ / "fixtures");
    const fs::path from = scratch_ / "fixtures" / sources_.fixtures->prefix();
    for (const auto& file : fixtures_.head) fs::remove(folders_.sides.head / file);
    fixtures_.head = matching(list_files(from), suite_.fixtures);
    copy_files(from, fixtures_.head, folders_.sides.head);
    provenance_.head.fixtures = hash_files(from, fixtures_.head);
    project_files_.head = list_files(folders_.sides.head);
    checked_out_.head = list_files(checkout(Side::kHead));
  }
  if (!suite_.fixtures.empty() && fixtures_.head.empty())
    warnings_.emplace_back("`fixtures` matches no file of the head");
}

PerSide<fs::path> Workspace::checkouts() const {
  return {checkout(Side::kBase) / source(Side::kBase).prefix(),
          checkout(Side::kHead) / sources_.head.prefix()};
}

Loan Workspace::differing_fixtures() const {
  const PerSide<fs::path> folders = checkouts();
  Loan files;
  for (const Side side : kSides) {
    for (const auto& file : compares_revisions() ? fixtures_[side] : Strings()) {
      if (hash_files(folders.base, {file}) != hash_files(folders.head, {file})) files.insert(file);
    }
  }
  return files;
}

void Workspace::redirect_variables() {
  Checkouts& checkouts = facts_.checkouts;
  checkouts.prefix = sources_.head.prefix();
  for (const Side side : {Side::kHead, Side::kBase})
    checkouts.originals.push_back(source(side).prefix().empty() ? source(side).folder()
                                                                : source(side).top());
  for (const auto& path : suite_.share)
    checkouts.shared.push_back(fs::weakly_canonical(sources_.head.folder() / path));
  for (const auto& file : fixtures_.head) facts_.fixtures.push_back(checkouts.prefix / file);

  Redirections& redirections = *folders_.redirections;
  redirections.add(checkouts, suite_.environment);
  for (const auto& spec : suite_.scenarios) redirections.add(checkouts, spec.environment);
  if (const std::string note = redirections.note(); !note.empty())
    log::info(method_.emplace_back(note));
}

bool Workspace::base_lacks(const std::string& scenario) const {
  return base_scenarios_ && std::ranges::find(*base_scenarios_, scenario) == base_scenarios_->end();
}

Folders Workspace::without_base_source() const {
  const fs::path root = scratch_ / "bare";
  remove_tree(root);
  Folders bare = folders_;
  bare.sides.base = root / sources_.head.prefix();
  copy_files(checkouts().head, fixtures_.head, bare.sides.base);
  shared_.link_into(bare.sides.base);
  return bare;
}

void Workspace::find_differences() {
  Strings both;
  std::ranges::set_union(checked_out_.base, checked_out_.head, std::back_inserter(both));
  std::ranges::copy_if(both, std::back_inserter(facts_.differing), [&](const std::string& file) {
    return !are_alike(checkout(Side::kBase) / file, checkout(Side::kHead) / file);
  });
}

process::OpenWatch& Workspace::watch_on_checkout() {
  return watch_on_checkout_ ? *watch_on_checkout_
                            : watch_on_checkout_.emplace(foreign_files_of_the_user(facts_));
}

}  // namespace benchpair
