// Installing and building the sides that workspace.cpp has checked out.

#include <algorithm>

#include "common/support/error.hpp"
#include "common/support/inert.hpp"
#include "common/support/log.hpp"
#include "runner/checkout/install_reads.hpp"
#include "runner/checkout/manifests.hpp"
#include "runner/checkout/own_folders.hpp"
#include "runner/checkout/same_code.hpp"
#include "runner/checkout/servers.hpp"
#include "runner/checkout/tree.hpp"
#include "runner/checkout/tripwire.hpp"
#include "runner/checkout/workspace.hpp"
#include "runner/process/run.hpp"

namespace benchpair {
namespace {

/// No RunError, which a stage would take for a side that cannot build with some files.
struct BuildAstray : std::runtime_error {
  using runtime_error::runtime_error;
};

/// In a side's home: what its build left in its temporary folder, which a cached one needs too.
constexpr const char* kLeftByBuild = ".left-by-build";

}  // namespace

/// A lock file also has the project's own version.
bool Workspace::locks_differ() const {
  const auto matters = [&](const std::string& file) {
    const ChangedPackages changed =
        changed_packages({checkout(Side::kBase), checkout(Side::kHead)}, file);
    return !changed.is_sure || !changed.keys.empty();
  };
  return std::ranges::any_of(lock_files(facts_.differing, sources_.head.prefix(), suite_.share),
                             matters);
}

std::string Workspace::difference_in_install() const {
  const fs::path place = scratch_ / "try" / "both";
  Folders folders = folders_;
  folders.sides.head = (place / sources_.head.prefix() / "").parent_path();
  folders.own.head = make_own_folders(scratch_ / "try" / "home", scratch_ / "try" / "tmp");
  std::string key = sources_.head.folder().string() + '\n' + join(suite_.install, "\n");
  for (const auto& [name, value] : suite_.environment) key += fmt::format("\n{}={}", name, value);
  return difference_read_by({.roots = {checkout(Side::kBase), checkout(Side::kHead)},
                             .files = checked_out_,
                             .differing = facts_.differing,
                             .key = key,
                             .place = place,
                             .prepare = [&] { sources_.head.write_history_to(place); },
                             .install =
                                 [&] {
                                   for (const auto& step : suite_.install)
                                     run_step("install, to see what it reads", step, folders,
                                              Side::kHead);
                                 }});
}

bool Workspace::needs_own_install() {
  if (!suite_.install.empty()) {
    const bool can_share = !suite_.share.empty() && !shared_.missing();
    std::string why = locks_differ() ? "the lock files do" : "";
    if (const std::string read = why.empty() && can_share ? difference_in_install() : "";
        !read.empty())
      why = "`install` reads " + one_line(read);
    if (!why.empty())
      method_.push_back("dependencies differ: " + why + ", so each side has its own installation");
    return !why.empty() || !can_share;
  }
  if (!suite_.share.empty() && locks_differ()) {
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
  if (copies_.empty() && !is_second_start_) {
    facts_.has_own_install = needs_own_install();
    if (checks_sides() && !facts_.has_own_install)
      shared_.refuse_ways_into({source(Side::kBase).top(), sources_.head.top()});
  }
  const auto select = [&](const Copy& copy) {
    staged_[side] = copy.staged;
    facts_.files[side] = copy.files;
    facts_.checkouts.roots[side] = copy.root;
    facts_.builds[side] = copy.built;
    folders_.own[side] = copy.own_folders;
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
                           facts_.builds[side], folders_.own[side]};
  if (!compares_revisions()) folders_.sides.base = folders_.sides.head;
}

void Workspace::set_up() {
  const auto run = [&] { run_steps("setup", suite_.setup, Side::kHead); };
  if (checks_sides() && !suite_.setup.empty()) {
    watch_for_server(facts_, run);
  } else {
    run();
  }
}

void Workspace::start_over_if_astray(const std::function<void()>& work) {
  try {
    work();
    return;
  } catch (const BuildAstray& error) {
    log::info(fmt::format("{}; building again", error.what()));
  }
  is_second_start_ = true;
  for (auto& build : builds_) build.spoil();
  builds_.clear();
  copies_.clear();
  facts_.builds = {};
  facts_.checkouts.roots = {checkout(Side::kBase), checkout(Side::kHead)};
  Redirections& redirections = *folders_.redirections;
  std::erase(method_, redirections.note());
  redirections.add_all_folders(facts_.checkouts);
  if (const std::string note = redirections.note(); !note.empty())
    log::info(method_.emplace_back(note));
  work();
}

void Workspace::give_own_folders(Side side, const fs::path& home) {
  if (checks_sides()) folders_.own[side] = make_own_folders(home, temporary_folder(side));
}

void Workspace::build_watched(Side side) {
  process::OpenWatch watch(checks_sides() ? foreign_sources(facts_, side)
                                          : std::vector<fs::path>());
  install_and_build(side);
  const std::set<fs::path> opened = watch.take_opened();
  if (opened.empty()) return;
  const std::string what = fmt::format(
      "the {}'s build read {}, which is outside its own folder and differs between the revisions",
      name_of(side), source_of(*opened.begin()).string());
  if (!is_second_start_) throw BuildAstray(what);
  throw RunError(
      "both sides would run the same code: {}. An absolute path or a link likely leads there; "
      "reach the sources by a relative path or {{dir}}; {}",
      what, kWayOutOfChecks);
}

std::string Workspace::build_inputs(Side side, const std::string& loan_hash,
                                    const Variables& stamps) const {
  // Whatever may hold a placeholder.
  std::string steps = join(suite_.build, "\n") + "\n\n" +
                      (facts_.has_own_install ? join(suite_.install, "\n") : "");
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
  if (suite_.build.empty() && !facts_.has_own_install) {
    give_own_folders(side, scratch_ / "home" / name_of(side));
    shared_.link_into(folders_.sides[side]);
    return;
  }
  const auto stamps = shared_.stamps();
  const fs::path& prefix = source(side).prefix();
  CachedBuild& cached = builds_.emplace_back(build_inputs(side, loan_hash, stamps));
  folders_.sides[side] = prefix.empty() ? cached.root() : cached.root() / prefix;
  facts_.checkouts.roots[side] = cached.root();
  give_own_folders(side, cached.home());
  const fs::path left = cached.home() / kLeftByBuild;
  if (cached.is_built()) {
    copy_files(left, list_files(left), temporary_folder(side));
    log::info(fmt::format("the {}'s build is cached", name_of(side)));
    return;
  }
  copy_sources(side);
  // What the other side's build wrote last must not fall in this one's time, nor `setup`'s first.
  const std::int64_t began = process::next_file_clock_tick();
  build_watched(side);
  facts_.builds[side] = {began, process::next_file_clock_tick()};
  copy_files(temporary_folder(side), list_files(temporary_folder(side)), left);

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
  if (facts_.has_own_install) run_steps("install", suite_.install, side, wrapper);
  shared_.link_into(folders_.sides[side], facts_.has_own_install);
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
  const std::string title =
      what == "setup" ? "setup" : fmt::format("the {}'s {}", name_of(side), what);
  for (const auto& step : commands) run_step(title, step, folders_, side, wrapper);
}

void Workspace::run_step(const std::string& title, const std::string& step, const Folders& folders,
                         Side side, const Strings& wrapper) const {
  log::info(fmt::format("{}: {}", title, step));
  const Variables variables = folders.variables(side);
  process::Command command{.words = command_words(step, variables, suite_.shell),
                           .directory = folders.sides[side],
                           .environment = folders.environment(side, suite_.environment, variables)};
  for (const auto& [name, value] : take_assignments(command.words))
    command.environment[name] = value;
  command.environment["PWD"] = command.directory;
  command.words.insert(command.words.begin(), wrapper.begin(), wrapper.end());
  const auto outcome = process::run_lingering(command);
  if (!outcome.succeeded())
    throw RunError("{} {} {}{}", title, quote(step), outcome.describe(), outcome.last_words());
}

}  // namespace benchpair
