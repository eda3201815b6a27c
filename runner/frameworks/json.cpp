#include "runner/frameworks/framework.hpp"

namespace benchpair::frameworks {

Listing list_json(const Context& context, Command command) {
  // Nothing is listed, but this is the run in which the side's files are watched.
  if (!command.file_log.empty()) context.run(command);
  return {.calls = {{kAllBenchmarks, {std::move(command)}}}};
}

/// The results end the output, after whatever a package manager or the harness has logged.
formats::Results read_json(const Context& /*context*/, const std::string& output) {
  const std::string_view text = trim(without_bom(output));
  // Of the lines that open a value, the last may be a part of one that began earlier.
  constexpr std::size_t kMostTries = 20;
  std::vector<std::size_t> starts;
  for (std::size_t at = 0; at < text.size(); at = std::min(text.find('\n', at), text.size()) + 1) {
    if (text[at] == (text.back() == ']' ? '[' : '{')) starts.push_back(at);
  }
  for (std::size_t i = 0; i < std::min(starts.size(), kMostTries); ++i) {
    std::optional<json::Document> document;
    try {
      document.emplace(text.substr(starts[starts.size() - 1 - i]), "its output");
    } catch (const InputError&) {
      if (i + 1 == starts.size()) throw;
      continue;
    }
    return formats::read_named_values(document->root());
  }
  throw InputError(
      R"(its output does not end in JSON such as [{{"name": "sort", "unit": "ms", "value": 1.5}}])");
}

}  // namespace benchpair::frameworks
