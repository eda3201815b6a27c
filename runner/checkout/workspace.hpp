#pragma once

#include <list>
#include <memory>
#include <set>

#include "common/suite/suite.hpp"
#include "runner/checkout/build_cache.hpp"
#include "runner/checkout/shared_paths.hpp"
#include "runner/checkout/side_facts.hpp"
#include "runner/checkout/source.hpp"
#include "runner/process/open_watch.hpp"

namespace benchpair {

/// Where commands run.
struct Folders {
  PerSide<fs::path> sides;
  /// What `setup` filled.
  fs::path data;
  std::shared_ptr<Redirections> redirections = std::make_shared<Redirections>();
  /// The variables that lead to each side's own home and temporary folder, where it has those.
  PerSide<Environment> own;

  /// What a side's command gets on top of the inherited variables.
  [[nodiscard]] Environment environment(Side side, const Variables& declared,
                                        const Variables& placeholders) const {
    Environment all = redirections->environment(declared, placeholders);
    all.insert(own[side].begin(), own[side].end());
    return all;
  }

  /// Of the sides' copies, as the project may be a folder of a larger repository.
  [[nodiscard]] PerSide<fs::path> tops() const {
    PerSide<fs::path> tops = sides;
    while (tops.base != tops.head && tops.base.filename() == tops.head.filename())
      tops = {tops.base.parent_path(), tops.head.parent_path()};
    return tops;
  }

  /// `{dir}`, `{head}` and `{data}`.
  [[nodiscard]] Variables variables(Side side) const {
    return {{"dir", sides[side]}, {"head", sides.head}, {"data", data}};
  }
};

struct Sources {
  /// Without one, the head is compared with itself.
  std::optional<Source> base;
  Source head;
  /// The suite file; empty when there is none.
  fs::path suite;
  /// Where both sides' fixtures come from, if not from the head.
  std::optional<Source> fixtures;
};

/// Files, from the project's folder, for which a side gets the other's version, or none if the
/// other lacks it.
using Loan = std::set<std::string>;

/// Both sides, checked out and built. They differ in their own files and in nothing else.
class Workspace {
 public:
  /// Checks out the sides below `scratch`, which must outlive it. Builds nothing yet.
  Workspace(const Suite& suite, const Sources& sources, const fs::path& scratch);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  /// Ends whatever `setup` and `prepare` left running.
  ~Workspace();

  /// Installs, builds and runs `setup`. Throws RunError when one fails, or when a guard finds that
  /// both sides would run the same code.
  void build();
  // The same in steps, for a stage that tries whose benchmark files both sides can run.
  /// From now on, the side is a built copy with that loan. Each is made only once.
  void use(Side side, const Loan& loan = {});
  /// Runs `setup`.
  void set_up();
  /// Runs `work`, which builds. If a build opens the user's own files, it all begins once more,
  /// with every variable that names their folder led to the side's.
  void start_over_if_astray(const std::function<void()>& work);

  /// The project's folder in each revision as it was checked out, and the files there.
  [[nodiscard]] PerSide<fs::path> checkouts() const;
  [[nodiscard]] const PerSide<Strings>& project_files() const { return project_files_; }
  /// The suite's `fixtures` that are not the same in both revisions.
  [[nodiscard]] Loan differing_fixtures() const;

  [[nodiscard]] const Folders& folders() const { return folders_; }
  [[nodiscard]] const SideProvenance& provenance(Side side) const { return provenance_[side]; }
  [[nodiscard]] const Strings& warnings() const { return warnings_; }
  /// What nobody needs to act on.
  [[nodiscard]] const Strings& method() const { return method_; }
  [[nodiscard]] bool compares_revisions() const { return sources_.base.has_value(); }
  [[nodiscard]] bool checks_sides() const { return compares_revisions() && suite_.check_sides; }
  [[nodiscard]] const SideFacts& facts() const { return facts_; }
  /// On the user's own copies of what differs. It lasts from the first call, after the builds.
  [[nodiscard]] process::OpenWatch& watch_on_checkout();
  // Two builds that wrote to one place can be caught only while they are fresh. So where the sides
  // are to be observed, this run's builds serve a later one only once that has cleared them.
  void await_observation() { trust_ = checks_sides() ? Trust::kPending : Trust::kGiven; }
  void trust_builds() { trust_ = std::max(trust_, Trust::kGiven); }
  void distrust_builds() { trust_ = Trust::kLost; }
  /// Whether the head's suite has the scenario, and the base's does not.
  [[nodiscard]] bool base_lacks(const std::string& scenario) const;
  /// A new folder in the base's place, with only the fixtures and the shared paths.
  [[nodiscard]] Folders without_base_source() const;

  /// The top of the side's copy; empty where it runs in the user's own folder.
  [[nodiscard]] fs::path root(Side side) const { return facts_.checkouts.roots[owner(side)]; }
  /// Whether a file below the root was checked out, and not built.
  [[nodiscard]] bool is_source(Side side, const fs::path& file) const;
  [[nodiscard]] bool has_build() const { return !builds_.empty(); }
  /// Runs the `build` once more, with `wrapper` in front of each step. Returns whether all
  /// succeeded.
  [[nodiscard]] bool build_again(Side side, const Strings& wrapper) const;
  /// The same from a clean copy, with the installation, and then puts the first build back.
  void build_afresh(Side side, const Strings& wrapper) const;
  /// `work` returns whether it has left a build that may stay in the cache.
  void change_build(Side side, const std::function<bool()>& work) const;

 private:
  /// Without a base, both sides run in the head's folder.
  [[nodiscard]] Side owner(Side side) const { return compares_revisions() ? side : Side::kHead; }
  [[nodiscard]] const Source& source(Side side) const;
  void check_out(Side side);
  void read_base_suite();
  void take_given_fixtures();
  void redirect_variables();
  void find_differences();
  [[nodiscard]] bool locks_differ() const;
  [[nodiscard]] std::string difference_in_install() const;
  [[nodiscard]] bool needs_own_install();
  void give_own_folders(Side side, const fs::path& home);
  [[nodiscard]] fs::path temporary_folder(Side side) const {
    return scratch_ / "tmp" / name_of(side);
  }
  void build_watched(Side side);
  /// All that the side's build depends on.
  [[nodiscard]] std::string build_inputs(Side side, const std::string& loan_hash,
                                         const Variables& stamps) const;
  void build_side(Side side, const std::string& loan_hash);
  /// Where the side's sources are put together.
  [[nodiscard]] fs::path stage(Side side, const Loan& loan) const;
  [[nodiscard]] fs::path checkout(Side side) const { return scratch_ / "own" / name_of(side); }
  /// Fills the side's root, which must not exist.
  void copy_sources(Side side) const;
  void install_and_build(Side side, const Strings& wrapper = {}) const;
  void run_steps(std::string_view what, const Strings& commands, Side side,
                 const Strings& wrapper = {}) const;
  void run_step(const std::string& title, const std::string& step, const Folders& folders,
                Side side, const Strings& wrapper = {}) const;

  const Suite& suite_;
  const Sources& sources_;
  fs::path scratch_;
  SharedPaths shared_;
  /// Neither a base nor a build asks for a copy.
  bool in_place_;
  bool is_second_start_ = false;
  Folders folders_;
  PerSide<SideProvenance> provenance_;
  PerSide<Strings> fixtures_;
  /// From the top of the repository, and from the project's folder.
  PerSide<Strings> checked_out_;
  PerSide<Strings> project_files_;
  /// What `use` has made of a side.
  struct Copy {
    fs::path staged;
    Strings files;
    fs::path root;
    std::optional<BuildTime> built;
    Environment own_folders;
  };
  std::map<std::pair<Side, Loan>, Copy> copies_;
  PerSide<fs::path> staged_;
  /// The scenarios of the base's suite, where that is known.
  std::optional<Strings> base_scenarios_;
  Strings warnings_;
  Strings method_;
  std::list<CachedBuild> builds_;
  SideFacts facts_{.began = process::file_clock_now()};
  std::optional<process::OpenWatch> watch_on_checkout_;
  enum class Trust { kPending, kGiven, kLost } trust_ = Trust::kGiven;
};

}  // namespace benchpair
