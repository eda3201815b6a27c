#include <algorithm>

#include "runner/frameworks/framework.hpp"

namespace benchpair::frameworks {
namespace {

/// The bench executables that cargo builds, each with the user's own arguments.
std::vector<Command> cargo_binaries(const Context& context, Command command,
                                    bool& takes_fractions) {
  if (!is_tool(command, "cargo")) return {command};
  const auto separator = std::ranges::find(command.words, "--");
  const Strings own(separator + (separator == command.words.end() ? 0 : 1), command.words.end());
  command.words.erase(separator, command.words.end());
  std::vector<Command> binaries;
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
    command.words = {message["executable"].text()};
    command.directory = command.environment["PWD"] =
        fs::path(message["manifest_path"].text()).parent_path();
    binaries.push_back(with(command, own));
  }
  return binaries;
}

}  // namespace

Listing list_criterion(const Context& context, Command command) {
  Listing listing;
  bool takes_fractions = false;
  for (Command binary : cargo_binaries(context, std::move(command), takes_fractions)) {
    binary.environment["CRITERION_HOME"] = context.results();
    add_default(binary, {"--bench"});
    const std::string names = context.run(with(binary, {"--list"}));
    // Criterion takes one filter, and the user's has done its work in the listing.
    if (!binary.words[1].starts_with('-')) binary.words.erase(binary.words.begin() + 1);
    add_default(binary, {"--noplot"}, "-n");
    add_default(binary, {"--warm-up-time", takes_fractions ? "0.1" : "1"});
    add_default(binary, {"--measurement-time", takes_fractions ? "0.2" : "1"});
    add_default(binary, {"--sample-size", "10"});
    add_default(binary, {"--nresamples", "1001"});
    for (const auto& line : split(names, "\n")) {
      if (!line.ends_with(": bench") && !line.ends_with(": benchmark")) continue;
      const std::string name = line.substr(0, line.rfind(':'));
      listing.calls[name] = {with(binary, {"^" + escaped(name) + "$"})};
    }
  }
  return listing;
}

}  // namespace benchpair::frameworks
