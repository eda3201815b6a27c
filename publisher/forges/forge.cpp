#include "publisher/forges/forge.hpp"

#include "common/json/writer.hpp"

namespace benchpair {

void Forge::post_status(Api& api, const Target& target, const PostedStatus& posted) {
  json::Writer out;
  out.object([&] {
    out.field("state", posted.status.state);
    out.field("context", target.context());
    out.field("description", posted.status.description);
    out.field_if_any("target_url", posted.url);
  });
  // Setting it twice does no harm.
  for (int tries = 1;; ++tries) {
    const http::Response response = api.send("POST", "statuses/" + target.head_sha, out.line());
    if (tries == kMostTries || !Api::is_transient(response)) {
      std::ignore = api.parse(response, "setting the status");
      return;
    }
    api.wait(0.5 * tries);
  }
}

std::uint64_t linked_run(std::string_view text) {
  constexpr std::string_view kRuns = "/actions/runs/";
  const auto link = text.rfind(kRuns);
  if (link == std::string_view::npos) return 0;
  text.remove_prefix(link + kRuns.size());
  return parse_unsigned(text.substr(0, text.find_first_not_of("0123456789"))).value_or(0);
}

}  // namespace benchpair
