#include "runner/run_command.hpp"

int main(int argc, char** argv) {
  return benchpair::cli::run_main("bench-run", argc, argv, benchpair::runner_main);
}
