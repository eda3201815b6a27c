// Writes the man pages and shell completions below the folder that it is given.

#include "analyzer/analyze_command.hpp"
#include "common/files/files.hpp"
#include "packaging/manuals.hpp"
#include "publisher/publish_command.hpp"
#include "runner/run_command.hpp"

namespace benchpair::manuals {
namespace {

int write_manuals(const Strings& words) {
  const fs::path share = words.at(0);
  for (const Program& program :
       {runner_commands(), Program{analyze_command()}, Program{publish_command()}}) {
    const std::string& name = program.front().name;
    write_file(share / "man/man1" / (name + ".1"), man_page(program));
    write_file(share / "bash-completion/completions" / name, bash_completion(program));
    write_file(share / "zsh/vendor-completions" / ("_" + name), zsh_completion(program));
    write_file(share / "fish/vendor_completions.d" / (name + ".fish"), fish_completion(program));
  }
  return kExitPass;
}

}  // namespace
}  // namespace benchpair::manuals

int main(int argc, char** argv) {
  return benchpair::cli::run_main("benchpair-manuals", argc, argv,
                                  benchpair::manuals::write_manuals);
}
