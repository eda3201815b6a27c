#include "runner/corpus/implementation.hpp"

#include <algorithm>

#include "common/support/inert.hpp"

namespace benchpair {

Implementation::Implementation(const Launcher& launcher, Side side, std::string rejection)
    : launcher_(launcher), side_(side), rejection_(std::move(rejection)) {}

Pass Implementation::pass(InputSpan inputs) {
  return is_filter() ? pass_through_filter(inputs) : pass_through_worker(inputs);
}

void Implementation::restart() {
  worker_.reset();
}

Pass Implementation::pass_through_filter(InputSpan inputs) {
  std::string text;
  for (const auto input : inputs) {
    if (contains(input, "\n"))
      throw InputError(
          "the input {} has several lines, which a line filter cannot take; use --measure worker",
          quote(input));
    (text += input) += '\n';
  }
  process::Command command = launcher_.command(side_);
  command.input = folder_.path() / "inputs";
  write_file(command.input, text);
  const auto outcome = process::run(command, launcher_.conditions(), supervisor_);
  if (outcome.exit.ending == process::Ending::kNotStarted)
    launcher_.require_success(side_, command, outcome);

  const auto lines = split_lines(outcome.output);
  Pass pass{.lines_given = lines.size(),
            .milliseconds = process::milliseconds(outcome.exit.ended - outcome.exit.started)};
  if (outcome.exit.ending == process::Ending::kTimedOut) {
    pass.fault = {Reception::kTimeout,
                  fmt::format("no answer within {} s", launcher_.spec().timeout_seconds)};
  } else if (!outcome.succeeded()) {
    pass.fault = {Reception::kCrash,
                  outcome.describe() + (outcome.errors.empty() ? "" : outcome.last_words())};
  } else if (lines.size() != inputs.size()) {
    pass.fault = {Reception::kMisaligned,
                  fmt::format("gave {} for {}", count_of(lines.size(), "line"),
                              count_of(inputs.size(), "input line"))};
  } else {
    pass.answers.reserve(lines.size());
    for (const auto line : lines) {
      const bool rejects = !rejection_.empty() && line.starts_with(rejection_);
      pass.answers.push_back(
          {rejects ? Reception::kRejected : Reception::kAccepted, std::string(line)});
    }
  }
  return pass;
}

Pass Implementation::pass_through_worker(InputSpan inputs) {
  std::string text;
  for (const auto input : inputs) text += fmt::format("{}\n{}", input.size(), input);
  write_file(folder_.path() / "inputs", text);
  if (!worker_) worker_.emplace(launcher_, side_, supervisor_);
  Pass pass;
  try {
    pass.milliseconds = worker_->corpus(folder_.path());
  } catch (const WorkerTimeout&) {
    pass.fault = {Reception::kTimeout,
                  fmt::format("no answer within {} s", launcher_.spec().timeout_seconds)};
  } catch (const SideFailure& failure) {
    pass.fault = {Reception::kCrash, failure.what()};
  }
  if (pass.fault) {
    restart();
    return pass;
  }
  text = read_file(folder_.path() / "outputs");
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t start = rest.find('\n') + 1;
    const auto length = start > 2 ? parse_unsigned(rest.substr(1, start - 2)) : std::nullopt;
    if (!length || *length > rest.size() - start) break;
    pass.answers.push_back({rest.front() == '+' ? Reception::kAccepted : Reception::kRejected,
                            std::string(rest.substr(start, *length))});
    rest.remove_prefix(start + *length);
  }
  if (pass.answers.size() != inputs.size())
    throw SideFailure(side_,
                      "worker broke the protocol: its file of outputs does not match the inputs");
  return pass;
}

}  // namespace benchpair
