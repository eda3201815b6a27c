#include "publisher/publish_command.hpp"

int main(int argc, char** argv) {
  return benchpair::cli::run_main("bench-publish", argc, argv, benchpair::publisher_main);
}
