#include "runner/explain/stack_log.hpp"

#include <utility>

namespace benchpair::profiling {

// A line has five numbers, and then "offset:file" for each address, between tabs. A file that is
// the one before it is written as "=".

std::string log_line(const Moment& moment) {
  std::string line = fmt::format("{}\t{}\t{}\t{}\t{}", moment.nanoseconds, moment.process,
                                 moment.thread, static_cast<int>(moment.state), moment.count);
  std::string_view last;
  for (const auto& [file, offset] : moment.addresses)
    line += fmt::format("\t{}:{}", offset, std::exchange(last, file) == file ? "=" : file);
  return line + '\n';
}

std::vector<Moment> read_stack_log(const fs::path& log) {
  constexpr std::size_t kNumbers = 5;
  const std::string text = read_file(log);
  std::vector<Moment> moments;
  for (const auto line : split_lines(std::string_view(text).substr(0, text.rfind('\n') + 1))) {
    const Strings fields = split(line, "\t");
    if (fields.size() < kNumbers) continue;
    const auto number = [&](std::size_t i) {
      return parse_unsigned(fields[i].substr(0, fields[i].find(':'))).value_or(0);
    };
    Moment& moment = moments.emplace_back(
        Moment{static_cast<std::int64_t>(number(0)), static_cast<pid_t>(number(1)),
               static_cast<pid_t>(number(2)), static_cast<FunctionKind>(number(3)), number(4)});
    std::string last;
    for (std::size_t i = kNumbers; i < fields.size(); ++i) {
      if (std::string file = fields[i].substr(fields[i].find(':') + 1); file != "=")
        last = std::move(file);
      moment.addresses.push_back({last, number(i)});
    }
  }
  return moments;
}

}  // namespace benchpair::profiling
