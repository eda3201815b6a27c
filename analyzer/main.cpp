#include "analyzer/analyze_command.hpp"

int main(int argc, char** argv) {
  return benchpair::cli::run_main("bench-analyze", argc, argv, benchpair::analyzer_main);
}
