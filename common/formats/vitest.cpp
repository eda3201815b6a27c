#include <algorithm>

#include "common/artifact/limits.hpp"
#include "common/formats/results.hpp"

namespace benchpair::formats {
namespace {

/// Files come in the order in which they ended, and namesakes must get the same numbers each time.
std::vector<json::Node> by_path(const json::Node& files, std::string_view path) {
  std::vector<json::Node> items = files.items();
  std::ranges::stable_sort(items, {}, [&](const json::Node& file) { return file[path].text(); });
  return items;
}

class VitestReader {
 public:
  void read_version_4(const json::Node& file) {
    for (const auto& group : file["groups"].items()) {
      for (const auto& benchmark : group["benchmarks"].items()) {
        const std::string name = group["fullName"].text() + " > " + benchmark["name"].text();
        if (benchmark.has("mean")) {
          add(name, benchmark);
        } else {
          results_.fail(name, "it has no result");
        }
      }
    }
  }

  void read_version_5(const json::Node& file) {
    // The folders are those of one checkout, and the report does not say where that begins.
    const std::string file_name = fs::path(file["name"].text()).filename();
    for (const auto& test : file["assertionResults"].items()) {
      Strings levels = test["ancestorTitles"].texts();
      levels.insert(levels.begin(), file_name);
      levels.push_back(test["title"].text());
      read_test(join(levels, " > "), test);
    }
    if (file["status"].text() == "failed")
      results_.fail(file_name, file["message"].text_or_empty());
  }

  [[nodiscard]] Results take() { return std::move(results_); }

 private:
  void read_test(const std::string& name, const json::Node& test) {
    const std::string status = test["status"].text();
    if (status == "failed") results_.fail(name, "");
    if (status != "failed" && status != "passed") results_.skip(name);
    for (const auto& group : test["benchmarks"].items_or_none()) {
      for (const auto& task : group["tasks"].items()) {
        const std::string own = task["name"].text();
        if (!task.has("fromStore"))
          add(own == test["title"].text() ? name : name + " > " + own, task["latency"]);
      }
    }
  }

  void add(const std::string& name, const json::Node& summary) {
    results_.add_summary(namesakes_.name_for(name, std::to_string(++count_)), {"time", "ms"},
                         read_reading(summary["mean"]), read_reading(summary["sem"]));
    results_.remark(kOneProcess);
  }

  Results results_{"vitest"};
  Namesakes namesakes_;
  std::size_t count_ = 0;
};

}  // namespace

Results read_vitest(const json::Node& root) {
  VitestReader reader;
  if (root.has("files")) {
    for (const auto& file : by_path(root["files"], "filepath")) reader.read_version_4(file);
  } else {
    for (const auto& file : by_path(root["testResults"], "name")) reader.read_version_5(file);
  }
  return reader.take();
}

}  // namespace benchpair::formats
