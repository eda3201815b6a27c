// A harness's plugin tells what runs. With BENCHPAIR_REACH set to a path, it finds the side's
// folder and then the files to watch in PATH.scripts, one in each line, and adds lines to
// PATH.calls, with tabs between the words:
//
//   u FILE NAME HASH        a unit: an outermost function, or "." for all the rest of the file
//   r BENCHMARK FILE NAME   that unit ran for the benchmark, or before it for everybody
//   ? BENCHMARK             it did something that the plugin cannot follow

#include <algorithm>

#include "runner/reach/lens.hpp"

namespace benchpair::reach {
namespace {

class ScriptLens : public Lens {
 public:
  using Lens::Lens;

  bool adopt(const DifferingFile& file) override {
    static const Strings extensions = split(".py .js .mjs .cjs .jsx .ts .mts .cts .tsx");
    if (std::ranges::count(extensions, file.paths.head.extension().native()) == 0) return false;
    for (const Side side : kSides) names_[side][file.paths[side]] = file.name;
    return true;
  }

  void prepare(Side side, const fs::path& log) const override {
    std::string list;
    for (const auto& [path, name] : names_[side]) {
      if (list.empty()) list = path.substr(0, path.size() - name.size()) + '\n';
      list += path + '\n';
    }
    write_file(log.native() + ".scripts", list);
  }

  void dress(process::Command& command) const override {
    command.environment["BENCHPAIR_REACH"] = command.file_log;
  }

  void read(const PerSide<fs::path>& logs, const PerSide<process::FileLog>& /*seen*/,
            Contacts& contacts) override {
    std::vector<Strings> runs;
    for (const Side side : kSides) {
      for (const auto& line : split(text_if_any(logs[side].native() + ".calls"), "\n")) {
        const Strings words = split(line, "\t");
        if (words.size() == 2) contacts.unknown.insert(words[1]);
        if (words.size() != 4) continue;
        if (words[0] == "u") hashes_[names_[side][words[1]]][side][words[2]] = words[3];
        if (words[0] == "r") runs.push_back({words[1], names_[side][words[2]], words[3]});
      }
    }
    const auto changed = changed_units();
    for (const Strings& run : runs) {
      if (const auto unit = changed.find({run[1], run[2]}); unit != changed.end())
        contacts.by_benchmark[run[0]].insert(unit->second);
    }
  }

  [[nodiscard]] bool explains(const DifferingFile& file) const override {
    const auto both = hashes_.find(file.name);
    return both != hashes_.end() && !both->second.base.empty() && !both->second.head.empty();
  }

 private:
  /// By the file's name and their own.
  [[nodiscard]] std::map<std::pair<std::string, std::string>, std::size_t> changed_units() const {
    std::map<std::pair<std::string, std::string>, std::size_t> changed;
    for (const auto& [file, both] : hashes_) {
      for (const Side side : {Side::kHead, Side::kBase}) {
        for (const auto& [unit, hash] : both[side]) {
          const auto twin = both[other(side)].find(unit);
          if (twin != both[other(side)].end() && twin->second == hash) continue;
          changed[{file, unit}] =
              unit == "." ? changes().add(file)
                          : changes().add(fmt::format("{} in {}", unit, file), side == Side::kHead);
        }
      }
    }
    return changed;
  }

  /// By the path.
  PerSide<std::map<std::string, std::string>> names_;
  /// By the file's name, and then the unit's.
  std::map<std::string, PerSide<std::map<std::string, std::string>>> hashes_;
};

}  // namespace

std::unique_ptr<Lens> lens_for_scripts(Changes& changes) {
  return std::make_unique<ScriptLens>(changes);
}

}  // namespace benchpair::reach
