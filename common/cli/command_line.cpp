#include "common/cli/command_line.hpp"

// Its regular expressions overflow the stack on a long argument.
#define CXXOPTS_NO_REGEX
#include <cxxopts.hpp>

#include <algorithm>
#include <csignal>

#include "common/files/files.hpp"
#include "common/support/inert.hpp"
#include "common/support/log.hpp"

namespace benchpair::cli {
namespace {

cxxopts::Options options_of(const Command& command) {
  constexpr std::size_t kHelpWidth = 100;
  cxxopts::Options options(command.name, command.summary + "\n");
  options.custom_help(join(command.usages, "\n  " + command.name + " "))
      .set_width(kHelpWidth)
      .allow_unrecognised_options();
  auto add = options.add_options();
  for (const auto& flag : command.flags) {
    if (flag.value.empty()) {
      add(flag.name, flag.help);
    } else {
      // Never a vector, whose values cxxopts would split at commas.
      add(flag.name, flag.help, cxxopts::value<std::string>(), flag.value);
    }
  }
  add("h,help", "Print this help")("version", "Print the version");
  return options;
}

}  // namespace

Arguments::Arguments(const Command& command, const Strings& words) {
  const auto separator = std::find(words.begin(), words.end(), "--");
  std::vector<const char*> argv{command.name.c_str()};
  for (auto word = words.begin(); word != separator; ++word) argv.push_back(word->c_str());
  auto options = options_of(command);
  try {
    const auto parsed = options.parse(static_cast<int>(argv.size()), argv.data());
    for (const auto& argument : parsed.arguments())
      values_[argument.key()].push_back(argument.value());
    operands_ = parsed.unmatched();
  } catch (const std::exception& error) {
    // The class of cxxopts's own errors changed its name in 3.1.
    throw InputError("{}; see {} --help", error.what(), command.name);
  }
  Strings known;
  for (const auto& flag : command.flags) {
    known.push_back("--" + flag.name);
    if (flag.value.empty()) switches_.push_back(flag.name);
    if (flag.value.empty() && text(flag.name) == "false") values_.erase(flag.name);
  }
  for (const auto& operand : operands_) {
    if (operand.size() < 2 || !operand.starts_with('-')) continue;
    const std::string hint = suggestion(operand.substr(0, operand.find('=')), known);
    throw InputError("unknown flag {}{}", quote(operand),
                     hint.empty() ? "; see " + command.name + " --help" : hint);
  }
  if (separator != words.end()) operands_.insert(operands_.end(), separator + 1, words.end());
}

std::string Arguments::text(const std::string& flag, const std::string& fallback) const {
  return has(flag) ? values_.at(flag).back() : fallback;
}

Arguments Arguments::with_first_operand_as(const std::string& flag) const {
  Arguments changed = *this;
  changed.values_[flag] = {operands_.at(0)};
  changed.operands_.erase(changed.operands_.begin());
  return changed;
}

std::string Arguments::required(const std::string& flag) const {
  if (text(flag).empty()) throw InputError("--{} is required; see --help", flag);
  return text(flag);
}

Strings Arguments::all(const std::string& flag) const {
  return has(flag) ? values_.at(flag) : Strings{};
}

std::optional<std::uint64_t> Arguments::whole(const std::string& flag) const {
  if (!has(flag)) return std::nullopt;
  const auto value = parse_unsigned(text(flag));
  if (!value) throw InputError("--{}: expected a whole number, found {}", flag, quote(text(flag)));
  return value;
}

std::string Arguments::choice(const std::string& flag, std::string_view choices) const {
  const Strings known = split(choices, "|");
  std::string chosen = text(flag, known.front());
  if (std::ranges::count(known, chosen) == 0) {
    throw InputError("--{}: expected {}, found {}{}", flag, choices, quote(chosen),
                     suggestion(chosen, known));
  }
  return chosen;
}

Strings Arguments::words_without(const Strings& flags) const {
  Strings words;
  for (const auto& [flag, values] : values_) {
    if (std::ranges::count(flags, flag) > 0) continue;
    const bool is_switch = std::ranges::count(switches_, flag) > 0;
    for (const auto& value : values)
      words.push_back(is_switch ? "--" + flag : fmt::format("--{}={}", flag, value));
  }
  if (std::ranges::any_of(operands_, [](const std::string& word) { return word.starts_with('-'); }))
    words.emplace_back("--");
  words.insert(words.end(), operands_.begin(), operands_.end());
  return words;
}

void Arguments::forbid(const Strings& flags, std::string_view because) const {
  for (const auto& flag : flags) {
    if (has(flag)) throw InputError("--{} {}", flag, because);
  }
}

std::vector<Flag> joined(const std::vector<std::vector<Flag>>& groups) {
  std::vector<Flag> flags;
  for (const auto& group : groups) flags.insert(flags.end(), group.begin(), group.end());
  return flags;
}

std::string_view version() {
  return BENCHPAIR_VERSION;
}

std::string help(const Command& command) {
  return options_of(command).help();
}

int dispatch(const Command& command, const Strings& words,
             const std::function<int(const Arguments&)>& body) {
  const Arguments arguments(command, words);
  if (arguments.has("help")) {
    write_result({}, help(command));
  } else if (arguments.has("version")) {
    write_result({}, fmt::format("{} (benchpair) {}\n", split(command.name).front(), version()));
  } else {
    return body(arguments);
  }
  return kExitPass;
}

int run_main(const std::string& program, int argc, char** argv,
             const std::function<int(const Strings&)>& body) noexcept {
  try {
    std::signal(SIGPIPE, SIG_IGN);
    log::start(program);
    return body(Strings(argv + 1, argv + argc));
  } catch (const InputError& error) {
    log::error(error.what());
    return kExitUsage;
  } catch (const std::exception& error) {
    log::error(error.what());
    return kExitFailure;
  }
}

}  // namespace benchpair::cli
