#include <algorithm>

#include "runner/frameworks/framework.hpp"

namespace benchpair::frameworks {
namespace {

constexpr std::string_view kCargoFlagsWithValues =
    "--bench --bin --example --test -p --package --exclude -F --features --target --target-dir "
    "--profile "
    "--manifest-path --lockfile-path --message-format --config --color -j --jobs -Z -C";
constexpr std::string_view kCriterionFlagsWithValues =
    "-c --color --colour -s --save-baseline -b --baseline --baseline-lenient --load-baseline "
    "--profile-time "
    "--sample-size --warm-up-time --measurement-time --nresamples --noise-threshold "
    "--confidence-level "
    "--significance-level --plotting-backend --output-format --format";

/// Takes out the filter: the last word, from `first` on, that is no flag, no flag's value and no
/// file.
Strings take_filter(Command& command, std::size_t first, std::string_view flags_with_values) {
  const Strings flags = split(flags_with_values);
  Strings& words = command.words;
  for (std::size_t i = words.size(); i-- > first;) {
    std::error_code too_long;
    if (words[i].starts_with('-') || std::ranges::count(flags, words[i - 1]) > 0 ||
        fs::is_regular_file(command.directory / words[i], too_long))
      continue;
    Strings filter{words[i]};
    words.erase(words.begin() + static_cast<std::ptrdiff_t>(i));
    return filter;
  }
  return {};
}

struct Target {
  std::string name;
  Command command;
};

/// The bench executables that cargo builds, each with the user's own arguments, as cargo runs them.
std::vector<Target> cargo_targets(const Context& context, Command command, bool& takes_fractions) {
  if (!is_tool(command, "cargo")) return {{"", command}};
  const auto separator = std::ranges::find(command.words, "--");
  Strings own(separator + (separator == command.words.end() ? 0 : 1), command.words.end());
  command.words.erase(separator, command.words.end());
  const auto subcommand =
      static_cast<std::size_t>(std::ranges::find(command.words, "bench") - command.words.begin());
  for (auto& filter : take_filter(command, subcommand + 1, kCargoFlagsWithValues))
    own.push_back(std::move(filter));
  std::vector<Target> targets;
  const std::string messages =
      context.compile(with(command, {"--no-run", "--message-format=json-render-diagnostics"}));
  for (const auto line : split_lines(messages)) {
    const auto document = json::Document::try_object(line, "cargo");
    if (!document || !document->root().has("target")) continue;
    const json::Node message = document->root();
    const std::string package = message["package_id"].text();
    if (message["target"]["name"].text() == "criterion") {
      takes_fractions =
          std::ranges::none_of(Strings{" 0.3.", "@0.3.", " 0.4.", "@0.4."},
                               [&](const std::string& old) { return contains(package, old); });
    }
    if (!message.has("executable") || message["target"]["kind"].texts() != Strings{"bench"})
      continue;
    const fs::path folder = fs::path(message["manifest_path"].text()).parent_path();
    command.words = {message["executable"].text()};
    command.directory = command.environment["PWD"] = command.environment["CARGO_MANIFEST_DIR"] =
        folder;
    const fs::path place =
        folder.lexically_relative(context.launcher.folders().sides[context.side]);
    targets.push_back(
        {(place / message["target"]["name"].text()).lexically_normal(), with(command, own)});
  }
  return targets;
}

/// The listing shows titles, which are cut after 100 bytes and numbered where they repeat. A filter
/// is matched against the whole ID, so such a title stands for all that begin like it.
std::map<std::string, std::string> filters_by_title(const std::string& listed) {
  constexpr std::size_t kShortestCutTitle = 100;
  std::map<std::string, std::string> filters;
  for (const auto& line : split(listed, "\n")) {
    if (!line.ends_with(": bench") && !line.ends_with(": benchmark")) continue;
    const std::string title = line.substr(0, line.rfind(':'));
    const auto mark = title.rfind(" #");
    if (mark != std::string::npos && parse_unsigned(title.substr(mark + 2)) &&
        filters.contains(title.substr(0, mark)))
      continue;
    const bool is_cut = title.size() >= kShortestCutTitle && title.ends_with("...");
    filters[title] = is_cut ? "^" + escaped(title.substr(0, title.size() - 3)) + "."
                            : "^" + escaped(title) + "$";
  }
  return filters;
}

}  // namespace

Listing list_criterion(const Context& context, Command command) {
  bool takes_fractions = false;
  std::multimap<std::string, Call> calls;
  for (auto& [target, binary] : cargo_targets(context, std::move(command), takes_fractions)) {
    binary.environment["CRITERION_HOME"] = context.results();
    binary.environment.try_emplace("CARGO_MANIFEST_DIR", binary.directory);
    add_default(binary, {"--bench"});
    const std::string listed = context.run(with(binary, {"--list"}));
    // Criterion takes one filter, and the user's has done its work in the listing.
    take_filter(binary, 1, kCriterionFlagsWithValues);
    std::erase(binary.words, "--exact");
    add_default(binary, {"--noplot"}, "-n");
    add_default(binary, {"--warm-up-time", takes_fractions ? "0.1" : "1"});
    add_default(binary, {"--measurement-time", takes_fractions ? "0.2" : "1"});
    add_default(binary, {"--sample-size", "10"});
    add_default(binary, {"--nresamples", "1001"});
    for (const auto& [title, filter] : filters_by_title(listed))
      calls.emplace(title, Call{.command = with(binary, {filter}), .prefix = target + ": "});
  }
  Listing listing;
  for (auto& [title, call] : calls) {
    if (calls.count(title) == 1) call.prefix.clear();
    listing.calls[call.prefix + title] = call;
  }
  return listing;
}

}  // namespace benchpair::frameworks
