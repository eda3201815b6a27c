#include "runner/checkout/workspace.hpp"

#include <algorithm>

#include "common/files/sha256.hpp"
#include "common/support/error.hpp"
#include "common/support/inert.hpp"
#include "common/support/log.hpp"
#include "runner/checkout/tree.hpp"
#include "runner/process/run.hpp"

namespace benchpair {
namespace {

constexpr std::string_view kLockFiles =
    "package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb deno.lock "
    "Cargo.lock go.sum "
    "poetry.lock uv.lock pdm.lock Pipfile.lock pylock.toml requirements*.txt Gemfile.lock "
    "composer.lock conan.lock";

/// Those at the top, in the project's folder, and beside a shared path.
Strings lock_files(const Strings& files, const fs::path& prefix, const Strings& share) {
  std::vector<fs::path> folders{"", prefix};
  for (const auto& path : share) folders.push_back((prefix / path).parent_path());
  Strings patterns;
  for (const auto& folder : folders) {
    for (const auto& name : split(kLockFiles)) patterns.push_back(folder / name);
  }
  return matching(files, patterns);
}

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
  facts_.data = folders_.data = scratch_ / "data";
  fs::create_directories(folders_.data);
  check_out(Side::kHead);
  if (compares_revisions()) {
    check_out(Side::kBase);
    read_base_suite();
    take_given_fixtures();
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

bool Workspace::needs_own_install() {
  const bool locks_differ = provenance_.base.lock_files != provenance_.head.lock_files;
  if (!suite_.install.empty()) {
    if (locks_differ)
      method_.emplace_back(
          "dependencies differ: the lock files do, so each side has its own installation");
    return locks_differ || suite_.share.empty() || shared_.missing();
  }
  if (locks_differ && !suite_.share.empty()) {
    throw RunError(
        "the lock files differ, but both sides would use the one shared {}, so a change of "
        "dependencies would not be measured. "
        "Add `install` to the suite, such as install = \"npm ci\"",
        join(suite_.share, ", "));
  }
  if (const auto path = shared_.missing()) {
    throw RunError(
        "the shared path {} does not exist in {}; install it first, or add `install` to the suite",
        quote(*path), sources_.head.folder().string());
  }
  return false;
}

void Workspace::build() {
  use(Side::kHead);
  if (compares_revisions()) use(Side::kBase, differing_fixtures());
  set_up();
}

fs::path Workspace::stage(Side side, const Loan& loan) const {
  if (loan.empty()) return checkout(side);
  // As long as the path of a side without a loan.
  fs::path root = scratch_ / "one" / name_of(side);
  remove_tree(root);
  copy_files(checkout(side), checked_out_[side], root);
  const fs::path folder = root / source(side).prefix();
  Strings lent;
  for (const auto& file : loan) {
    remove_tree(folder / file);
    if (std::ranges::binary_search(project_files_[other(side)], file)) lent.push_back(file);
  }
  copy_files(checkouts()[other(side)], lent, folder);
  return root;
}

void Workspace::use(Side side, const Loan& loan) {
  if (in_place_) return;
  if (copies_.empty()) {
    own_install_ = needs_own_install();
    if (checks_sides() && !own_install_)
      shared_.refuse_ways_into({source(Side::kBase).top(), sources_.head.top()});
  }
  const auto select = [&](const Copy& copy) {
    staged_[side] = copy.staged;
    facts_.files[side] = copy.files;
    facts_.checkouts.roots[side] = copy.root;
    facts_.builds[side] = copy.built;
    folders_.sides[side] =
        source(side).prefix().empty() ? copy.root : copy.root / source(side).prefix();
  };
  if (const auto made = copies_.find({side, loan}); made != copies_.end()) {
    select(made->second);
    return;
  }
  const fs::path staged = stage(side, loan);
  select({staged, loan.empty() ? checked_out_[side] : list_files(staged), staged});
  const Strings lent(loan.begin(), loan.end());
  build_side(side, join(lent, "\n") + hash_files(folders_.sides[side], lent));
  copies_[{side, loan}] = {staged, facts_.files[side], facts_.checkouts.roots[side],
                           facts_.builds[side]};
  if (!compares_revisions()) folders_.sides.base = folders_.sides.head;
}

void Workspace::set_up() {
  run_steps("setup", suite_.setup, Side::kHead);
}

std::string Workspace::build_inputs(Side side, const std::string& loan_hash,
                                    const Variables& stamps) const {
  // Whatever may hold a placeholder.
  std::string steps =
      join(suite_.build, "\n") + "\n\n" + (own_install_ ? join(suite_.install, "\n") : "");
  for (const auto& [name, value] : suite_.environment) steps += fmt::format("\n{}={}", name, value);
  std::string inputs = join(
      Strings{provenance_[side].tree, source(side).history(), source(side).prefix(),
              provenance_[side].fixtures, loan_hash, join(suite_.fixtures, " "),
              join(suite_.share, " "), steps, suite_.shell ? "shell" : "",
              checks_sides() ? "checked" : "", folders_.redirections->fingerprint(), toolchain()},
      "\n");
  // For the base, the head's folder is named for all that its own build depends on.
  if (contains(steps, "{head}") && side == Side::kBase) inputs += folders_.sides.head;
  // `{data}` is new in every run, and a submodule's uncommitted changes are not in the tree.
  if (contains(steps, "{data}") ||
      (source(side).dirty() && fs::exists(source(side).top() / ".gitmodules")))
    inputs += scratch_;
  for (const auto& [file, stamp] : stamps)
    inputs += fmt::format("{}/{} {}\n", sources_.head.folder().string(), file, stamp);
  return inputs;
}

void Workspace::build_side(Side side, const std::string& loan_hash) {
  if (suite_.build.empty() && !own_install_) {
    shared_.link_into(folders_.sides[side]);
    return;
  }
  const auto stamps = shared_.stamps();
  const fs::path& prefix = source(side).prefix();
  CachedBuild& cached = builds_.emplace_back(build_inputs(side, loan_hash, stamps));
  folders_.sides[side] = prefix.empty() ? cached.root() : cached.root() / prefix;
  facts_.checkouts.roots[side] = cached.root();
  if (cached.is_built()) {
    log::info(fmt::format("the {}'s build is cached", name_of(side)));
    return;
  }
  copy_sources(side);
  // What the other side's build wrote last must not fall in this one's time, nor `setup`'s first.
  const std::int64_t began = process::next_file_clock_tick();
  install_and_build(side);
  facts_.builds[side] = {began, process::next_file_clock_tick()};

  const auto after = shared_.stamps();
  if (after != stamps && checks_sides()) {
    std::map<std::string, std::string> changed;
    std::ranges::set_symmetric_difference(stamps, after, std::inserter(changed, changed.end()));
    throw RunError(
        "the {}'s build changed the shared {}, so both sides would run what was built last. Build "
        "into the side's own folder, "
        "or replace `share` with `install`; check-sides = false turns this check off",
        name_of(side), changed.begin()->first);
  }
  if (after == stamps) cached.mark_built();
}

void Workspace::copy_sources(Side side) const {
  copy_files(staged_[side], facts_.files[side], root(side));
  fs::create_directories(folders_.sides[side]);
  source(side).write_history_to(root(side));
}

void Workspace::install_and_build(Side side, const Strings& wrapper) const {
  if (own_install_) run_steps("install", suite_.install, side, wrapper);
  shared_.link_into(folders_.sides[side], own_install_);
  run_steps("build", suite_.build, side, wrapper);
}

bool Workspace::is_source(Side side, const fs::path& file) const {
  const std::string name = file.lexically_relative(root(side));
  return std::ranges::binary_search(facts_.files[owner(side)], name);
}

bool Workspace::build_again(Side side, const Strings& wrapper) const {
  bool succeeded = true;
  for (const auto& step : suite_.build) {
    try {
      run_steps("build", {step}, owner(side), wrapper);
    } catch (const RunError&) {
      // A step such as `mkdir build` fails the second time, and the next one still does its work.
      succeeded = false;
    }
  }
  return succeeded;
}

void Workspace::build_afresh(Side side, const Strings& wrapper) const {
  if (!has_build()) return;
  // In the same place, as a binary may hold its folder's path.
  const fs::path first =
      root(side).parent_path().parent_path() / ("aside-" + root(side).filename().string());
  const auto put_back = [&] {
    remove_tree(root(side));
    fs::rename(first, root(side));
  };
  remove_tree(first);
  fs::rename(root(side), first);
  try {
    copy_sources(owner(side));
    install_and_build(owner(side), wrapper);
  } catch (...) {
    put_back();
    throw;
  }
  put_back();
}

void Workspace::change_build(Side side, const std::function<bool()>& work) const {
  const auto build = std::ranges::find(builds_, root(side), &CachedBuild::root);
  if (build != builds_.end()) {
    build->change(work);
  } else {
    work();
  }
}

void Workspace::run_steps(std::string_view what, const Strings& commands, Side side,
                          const Strings& wrapper) const {
  const Variables variables = folders_.variables(side);
  for (const auto& step : commands) {
    const std::string title =
        what == "setup" ? "setup" : fmt::format("the {}'s {}", name_of(side), what);
    log::info(fmt::format("{}: {}", title, step));
    process::Command command{.words = command_words(step, variables, suite_.shell),
                             .directory = folders_.sides[side]};
    command.environment = folders_.redirections->environment(suite_.environment, variables);
    for (const auto& [name, value] : take_assignments(command.words))
      command.environment[name] = value;
    command.environment["PWD"] = command.directory;
    command.words.insert(command.words.begin(), wrapper.begin(), wrapper.end());
    const auto outcome = process::run_lingering(command);
    if (!outcome.succeeded())
      throw RunError("{} {} {}{}", title, quote(step), outcome.describe(), outcome.last_words());
  }
}

}  // namespace benchpair
