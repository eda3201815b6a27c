#include "runner/frameworks/framework.hpp"

namespace benchpair::frameworks {

Listing list_google_benchmark(const Context& context, Command command) {
  // Since version 1.8, a time has a unit, and a count can stand in its place.
  const bool takes_counts = contains(
      process::run(with(command, {"--help"}), context.launcher.conditions()).output, "<integer>x");
  add_default(command, {takes_counts ? "--benchmark_min_time=0.02s" : "--benchmark_min_time=0.02"});
  // The listing and the marks of rates are read from the console, whatever else the user asked for.
  command = with(command, {"--benchmark_format=console", "--benchmark_color=false",
                           "--benchmark_counters_tabular=false"});
  Call call;
  if (takes_counts && !value_of_flag(command, "--benchmark_min_time").ends_with('x'))
    call.counted = [](std::uint64_t count) {
      return Strings{fmt::format("--benchmark_min_time={}x", count)};
    };
  Listing listing;
  for (const auto& name :
       split(context.run(with(command, {"--benchmark_list_tests=true"})), "\r\n")) {
    call.command =
        with(command, {"--benchmark_filter=^" + escaped(name) + "$",
                       "--benchmark_out=" + context.results(), "--benchmark_out_format=json"});
    listing.calls[name] = call;
  }
  return listing;
}

formats::Results read_google_benchmark(const Context& context, const std::string& output) {
  formats::Results results = formats::open_results(context.results());
  // Only the console shows that a counter is a rate, as in "rows=1.5M/s".
  for (const auto& word : split(output)) {
    if (word.ends_with("/s") && contains(word, "="))
      results.mark_as_rate(word.substr(0, word.rfind('=')));
  }
  return results;
}

}  // namespace benchpair::frameworks
