#include <algorithm>

#include "common/artifact/limits.hpp"
#include "common/formats/results.hpp"
#include "common/support/error.hpp"

namespace benchpair::formats {
namespace {

void add_samples(Results& results, const std::string& name, const Quantity& quantity,
                 const json::Node& iterations, const json::Node& totals) {
  if (iterations.size() != totals.size()) totals.fail("expected as many times as iteration counts");
  for (std::size_t i = 0; i < totals.size(); ++i) {
    if (read_reading(iterations.at(i)) == 0)
      iterations.at(i).fail("expected at least one iteration");
    results.add(name, quantity, read_reading(totals.at(i)) / iterations.at(i).number(),
                iterations.at(i).number());
  }
}

std::string name_in(const fs::path& file) {
  const json::Document document(read_file(file), file.string());
  const json::Node root = document.root();
  if (root.has("full_id")) return root["full_id"].text();
  Strings parts{root["group_id"].text()};
  for (const char* key : {"function_id", "value_str"}) {
    if (root.has(key)) parts.push_back(root[key].text());
  }
  return join(parts, "/");
}

}  // namespace

Results read_criterion_folder(const fs::path& path) {
  std::vector<fs::path> samples;
  if (!fs::is_directory(path)) {
    samples.push_back(path);
  } else if (fs::exists(path / "sample.json")) {
    samples.push_back(path / "sample.json");
  } else {
    for (const auto& entry : fs::recursive_directory_iterator(path)) {
      // `base` is a copy of an earlier `new`.
      if (entry.path().filename() == "sample.json" &&
          entry.path().parent_path().filename() == "new")
        samples.push_back(entry.path());
    }
  }
  if (samples.empty())
    throw InputError("{}: a folder must be Criterion's, but this holds no new/sample.json",
                     path.string());
  std::ranges::sort(samples);
  Results results("Criterion");
  Namesakes namesakes;
  for (const auto& file : samples) {
    const json::Document document(read_file(file), file.string());
    const json::Node root = document.root();
    add_samples(results, namesakes.name_for(name_in(file.parent_path() / "benchmark.json"), file),
                {"time", "ms", 1e-6}, root.is_array() ? root.at(0) : root["iters"],
                root.is_array() ? root.at(1) : root["times"]);
  }
  return results;
}

Results read_criterion_messages(std::string_view text, const std::string& source) {
  Results results("Criterion");
  const auto lines = split_lines(without_bom(text));
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (!trim(lines[i]).starts_with('{')) continue;
    const json::Document document(lines[i], fmt::format("{}, message {}", source, i + 1));
    const json::Node message = document.root();
    if (message["reason"].text_or_empty() != "benchmark-complete") continue;
    add_samples(results, message["id"].text(), time_in(message["unit"]), message["iteration_count"],
                message["measured_values"]);
  }
  return results;
}

}  // namespace benchpair::formats
