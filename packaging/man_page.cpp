#include "packaging/manuals.hpp"

namespace benchpair::manuals {
namespace {

constexpr std::string_view kClosing = R"(.SH EXIT STATUS
.TP
.B 0
A pass, or only a report. For bench\-publish: published or skipped.
.TP
.B 1
A regression.
.TP
.B 2
Inconclusive.
.TP
.B 3
The benchmark, a correctness check or the infrastructure failed.
.TP
.B 64
Bad usage, or an invalid or refused artifact.
.SH SEE ALSO
.BR bench\-run (1),
.BR bench\-analyze (1),
.BR bench\-publish (1),
and the manual in share/doc/benchpair.
)";

std::string roff(std::string_view text) {
  return "\\&" + replace_all(replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq");
}

std::string usage_and_flags(const cli::Command& command, std::string_view between) {
  std::string text;
  for (const auto& usage : command.usages)
    text += fmt::format(".B {}\n{}\n.br\n", roff(command.name), roff(usage));
  text += between;
  for (const auto& flag : command.flags)
    text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff("--" + flag.name),
                        roff(flag.value), roff(flag.help));
  return text;
}

}  // namespace

std::string man_page(const Program& program) {
  const cli::Command& main = program.front();
  std::string text = fmt::format(
      ".TH {0} 1 \"\" \"benchpair {1}\"\n.SH NAME\n{0} \\- {2}\n.SH SYNOPSIS\n{3}", main.name,
      cli::version(), roff(main.summary), usage_and_flags(main, ".SH OPTIONS\n"));
  for (const auto& command : std::span(program).subspan(1)) {
    text += fmt::format(".SH {}\n{}\n.PP\n{}", roff(command.name), roff(command.summary),
                        usage_and_flags(command, ""));
  }
  return text += kClosing;
}

}  // namespace benchpair::manuals
