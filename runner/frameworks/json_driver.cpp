#include "common/support/inert.hpp"
#include "runner/frameworks/framework.hpp"

namespace benchpair::frameworks {
namespace {

/// Whether a list of objects, or an object, begins there. A log line such as "[INFO]" does not.
bool opens_json(std::string_view text) {
  const std::string_view rest = trim(text.substr(1, 200));
  return (text[0] == '[' && rest.starts_with('{')) || (text[0] == '{' && rest.starts_with('"'));
}

/// Up to the bracket that closes the first one; all of the text if none does.
std::string_view first_value(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char next = text[at];
    if (in_string && next == '\\') ++at;
    if (next == '"') in_string = !in_string;
    if (in_string && next == '\n') return text.substr(0, at);
    if (in_string) continue;
    depth +=
        static_cast<int>(next == '[' || next == '{') - static_cast<int>(next == ']' || next == '}');
    if (depth == 0) return text.substr(0, at + 1);
  }
  return text;
}

/// Nothing for JSON that holds no results, such as a line of a log.
std::optional<json::Document> results_in(std::string_view value) {
  if (!contains(value, R"("value")") && !contains(value, R"("unit")")) return std::nullopt;
  json::Document document(value, "its output");
  return formats::is_named_values(document.root()) ? std::optional(std::move(document))
                                                   : std::nullopt;
}

/// Each list begins a line, between whatever a package manager or the harness has logged.
formats::Results read_lists(const std::string& output) {
  std::deque<json::Document> documents;
  std::vector<json::Node> roots;
  for (std::string_view rest = trim(without_bom(output)); !rest.empty();) {
    const std::string_view piece =
        opens_json(rest) ? first_value(rest) : rest.substr(0, rest.find('\n'));
    // A package manager shows the script that it runs.
    const bool is_echo = piece.starts_with("> ") || piece.starts_with("$ ");
    if (auto document = opens_json(rest) ? results_in(piece) : std::nullopt) {
      roots.push_back(documents.emplace_back(std::move(*document)).root());
    } else if (!is_echo && contains(piece, R"("value")") && contains(piece, R"("unit")")) {
      throw InputError("its output has a result that is not in a list which begins a line: {}",
                       quote(piece));
    }
    rest = trim(rest.substr(piece.size()));
  }
  if (roots.empty())
    throw InputError(
        R"(its output has no JSON such as [{{"name": "sort", "unit": "ms", "value": 1.5}}])");
  return formats::read_named_values(roots);
}

/// It cannot be asked for less than all its benchmarks, so it has one call.
class JsonDriver : public Driver {
 public:
  using Driver::Driver;

  Listing list(Command command) override {
    // Nothing is listed, but this is the run in which the side's files are watched.
    if (!command.file_log.empty()) context().run(command);
    command_ = std::move(command);
    return {.calls = {{"all benchmarks"}}};
  }
  [[nodiscard]] Command own_way(const Plan& /*plan*/) const override { return command_; }
  [[nodiscard]] Command dosed(const Plan& /*plan*/, bool /*lockstep*/) const override {
    return command_;
  }
  [[nodiscard]] formats::Results read(const std::string& output,
                                      const Step& /*last*/) const override {
    return read_lists(output);
  }

 private:
  Command command_;
};

}  // namespace

Framework json_framework() {
  return {.measure = Measure::kJson, .drive = drive<JsonDriver>, .is_unknown = true};
}

}  // namespace benchpair::frameworks
