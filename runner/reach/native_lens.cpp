#include <algorithm>

#include "runner/elf/symbols.hpp"
#include "runner/reach/code_difference.hpp"
#include "runner/reach/lens.hpp"

namespace benchpair::reach {
namespace {

/// As a reviewer would know it. Tests and what a compiler generates are no functions of theirs.
Change change_of(const ChangedFunction& function, bool is_go) {
  static const Strings marks = split(".Test .Fuzz .Example .Benchmark main.main go: _GLOBAL__");
  const Function named =
      (is_go ? profiling::function_of_go_symbol : profiling::function_of_symbol)(function.symbol);
  const bool is_generated = std::ranges::any_of(
      marks, [&](const std::string& mark) { return contains(function.symbol, mark); });
  return {named.name, named.kind == FunctionKind::kFunction && !function.entrances.head.empty() &&
                          !is_generated};
}

class NativeLens : public Lens {
 public:
  NativeLens(Changes& changes, Neutral neutral) : Lens(changes), neutral_(std::move(neutral)) {}

  bool adopt(const DifferingFile& file) override {
    const auto base = Image::open(file.paths.base, neutral_);
    const auto head = base ? Image::open(file.paths.head, neutral_) : std::nullopt;
    if (!base || !head) return false;
    const CodeDifference difference = difference_between(*base, *head);
    if (!difference.stray_variable.empty()) return false;
    for (const auto& function : difference.functions) {
      const auto [name, is_function] = change_of(function, head->is_go());
      const std::size_t change = changes().add(name, is_function);
      for (const Side side : kSides) {
        for (const std::uint64_t offset : function.entrances[side])
          traps_[side][{file.paths[side], offset}] = change;
      }
    }
    for (const auto& variable : difference.offered_variables) offered_[variable] = file.paths;
    return true;
  }

  void prepare(Side side, const fs::path& log) const override {
    std::set<process::Place> places;
    for (const auto& [place, change] : traps_[side]) places.insert(places.end(), place);
    process::plan_traps(log, places);
  }

  void read(const PerSide<fs::path>& /*logs*/, const PerSide<process::FileLog>& seen,
            Contacts& contacts) override {
    for (const Side side : kSides) {
      for (const auto& place : seen[side].trapped) contacts.of_all.insert(traps_[side].at(place));
      if (!offered_.empty()) find_shared_variables(side, seen[side].used, contacts);
    }
  }

 private:
  /// Any function of another binary may use one of those.
  void find_shared_variables(Side side, const process::UsedFiles& used, Contacts& contacts) const {
    for (const auto& [file, use] : used) {
      const auto elf = ElfFile::open(file);
      for (const std::string_view name :
           elf ? elf->exchange().taken : std::set<std::string_view>()) {
        const auto owner = offered_.find(name);
        if (owner != offered_.end() && owner->second[side] != file &&
            used.contains(owner->second[side]))
          contacts.of_all.insert(changes().add(owner->first));
      }
    }
  }

  Neutral neutral_;
  PerSide<std::map<process::Place, std::size_t>> traps_;
  /// Variables that differ, with the binary that has each.
  std::map<std::string, PerSide<fs::path>, std::less<>> offered_;
};

}  // namespace

std::unique_ptr<Lens> lens_for_native_code(Changes& changes, Neutral neutral) {
  return std::make_unique<NativeLens>(changes, std::move(neutral));
}

}  // namespace benchpair::reach
