#include "publisher/publish_command.hpp"

#ifdef BENCHPAIR_PORTABLE
#include <nss.h>
#endif

int main(int argc, char** argv) {
#ifdef BENCHPAIR_PORTABLE
  // The machine's own modules for looking up names would not fit the C library that we bring.
  __nss_configure_lookup("hosts", "files dns");
  __nss_configure_lookup("passwd", "files");
#endif
  return benchpair::cli::run_main("bench-publish", argc, argv, benchpair::publisher_main);
}
