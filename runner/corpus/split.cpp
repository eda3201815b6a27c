#include "runner/corpus/split.hpp"

#include <regex.h>

#include <algorithm>

#include "common/report/text.hpp"
#include "common/support/inert.hpp"
#include "runner/corpus/rivals.hpp"

namespace benchpair {
namespace {

struct Rule {
  std::string name;
  std::string test;
  std::string argument;
};

std::string class_name(std::string name) {
  if (name.empty() || name.starts_with('.') || shell_word(name) != name || contains(name, "/"))
    throw InputError("{} cannot name a class's file", quote(name));
  return name;
}

Rule read_rule(const std::string& text) {
  const auto first = text.find(':');
  const auto second = text.find(':', first + 1);
  const Strings tests = split("matches succeeds fails accepts rejects");
  if (second == std::string::npos ||
      std::ranges::count(tests, text.substr(first + 1, second - first - 1)) == 0) {
    throw InputError("--rule: expected CLASS:TEST:ARGUMENT with a TEST of {}, found {}",
                     join(tests, "|"), quote(text));
  }
  return {class_name(text.substr(0, first)), text.substr(first + 1, second - first - 1),
          text.substr(second + 1)};
}

std::vector<bool> match(const std::string& pattern, const Inputs& inputs) {
  regex_t compiled{};
  if (const int code = regcomp(&compiled, pattern.c_str(), REG_EXTENDED | REG_NOSUB); code != 0) {
    std::array<char, 200> problem{};
    regerror(code, &compiled, problem.data(), problem.size());
    throw InputError("--rule: the pattern {}: {}", quote(pattern), problem.data());
  }
  std::vector<bool> matches;
  for (const auto input : inputs)
    matches.push_back(regexec(&compiled, std::string(input).c_str(), 0, nullptr, 0) == 0);
  regfree(&compiled);
  return matches;
}

std::vector<bool> succeed(const std::string& text, const Inputs& inputs,
                          const ScenarioSpec& settings) {
  const TemporaryFolder folder;
  process::Command command{.words = command_words(text, {}, settings.shell),
                           .input = folder.path() / "input",
                           .keep_output = false};
  command.environment = take_assignments(command.words);
  std::vector<bool> successes;
  for (const auto input : inputs) {
    write_file(command.input, std::string(input) + '\n');
    const auto outcome = process::run(command, {{.timeout_seconds = settings.timeout_seconds}});
    if (outcome.exit.ending == process::Ending::kNotStarted)
      throw RunError("--rule: {} {}", quote(text), outcome.describe());
    successes.push_back(outcome.succeeded());
  }
  return successes;
}

std::vector<bool> apply(const Rule& rule, const Inputs& inputs, const cli::Arguments& arguments) {
  if (rule.test == "matches") return match(rule.argument, inputs);
  const Overrides flags{{"timeout", {arguments.text("timeout", "10")}},
                        {"shell", {arguments.text("shell", "false")}},
                        {"measure", {arguments.choice("measure", "exit|worker")}}};
  const ScenarioSpec settings = suite_of_commands({rule.argument}, flags).scenarios.front();
  std::vector<bool> taken;
  if (rule.test == "succeeds" || rule.test == "fails") {
    taken = succeed(rule.argument, inputs, settings);
  } else {
    for (const auto& answer : Helper(rule.argument, settings, settings.measure,
                                     arguments.text("reject", kDefaultRejection))
                                  .answer(inputs)) {
      taken.push_back(answer.status == Reception::kAccepted);
    }
  }
  if (rule.test == "fails" || rule.test == "rejects") taken.flip();
  return taken;
}

/// In the corpus's own form, so that every tool can read it.
fs::path write_class(const fs::path& folder, const std::string& name, const Inputs& inputs,
                     bool as_folder) {
  if (as_folder) {
    for (std::size_t i = 0; i < inputs.size(); ++i)
      write_file(folder / name / fmt::format("{:07}", i + 1), std::string(inputs[i]) + '\n');
    return folder / name;
  }
  std::string text;
  for (const auto input : inputs) (text += input) += '\n';
  write_file(folder / (name + ".txt"), text);
  return folder / (name + ".txt");
}

}  // namespace

int split_corpus(const cli::Arguments& arguments) {
  if (!arguments.operands().empty())
    throw InputError("split takes its commands in --rule, and no {}",
                     quote(arguments.operands().front()));
  std::vector<Rule> rules;
  for (const auto& text : arguments.all("rule")) rules.push_back(read_rule(text));
  if (rules.empty()) throw InputError("--rule is required; see --help");
  const std::string rest = class_name(arguments.text("rest", "other"));
  const fs::path source = arguments.required("corpus");
  const fs::path folder = arguments.required("output");
  const Corpus corpus(source);
  require_writable(folder / (rest + ".txt"));

  std::map<std::string, Inputs> classes;
  Inputs left = corpus.inputs();
  for (const auto& rule : rules) {
    const std::vector<bool> taken = apply(rule, left, arguments);
    Inputs& members = classes[rule.name];
    Inputs still_left;
    for (std::size_t i = 0; i < left.size(); ++i)
      (taken[i] ? members : still_left).push_back(left[i]);
    left = std::move(still_left);
  }
  classes[rest].insert(classes[rest].end(), left.begin(), left.end());

  const bool as_folder = fs::is_directory(source);
  for (const auto& [name, inputs] : classes) {
    const fs::path target = folder / (as_folder ? name : name + ".txt");
    if (fs::exists(target) && (as_folder || fs::equivalent(target, source)))
      throw InputError("{} is in the way; choose another --output", target.string());
  }
  std::vector<Strings> rows;
  for (const auto& [name, inputs] : classes)
    rows.push_back({"  " + name, std::to_string(inputs.size()),
                    one_line(write_class(folder, name, inputs, as_folder).string())});
  write_result({},
               fmt::format("Split {}:\n{}\n", count_of(corpus.inputs().size(), "distinct input"),
                           join(report::align(rows), "\n")));
  return kExitPass;
}

}  // namespace benchpair
