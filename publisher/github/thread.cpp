#include "publisher/github/thread.hpp"

#include <fmt/core.h>

#include "common/json/writer.hpp"

namespace benchpair::github {
namespace {

std::optional<Marker> marker_of(std::string_view body) {
  if (!body.starts_with("<!-- bench-publish ")) return std::nullopt;
  Marker marker;
  for (const auto& field : split(body.substr(0, body.find('\n')))) {
    const std::string value = field.substr(field.find('=') + 1);
    if (field.starts_with("run=")) marker.run = parse_unsigned(value).value_or(0);
    if (field.starts_with("attempt=")) marker.attempt = parse_unsigned(value).value_or(0);
    if (field.starts_with("head=")) marker.head = value;
  }
  return marker;
}

}  // namespace

std::string Marker::text() const {
  return fmt::format("<!-- bench-publish run={} attempt={} head={} -->\n\n", run, attempt, head);
}

Thread::Thread(Api& api, std::uint64_t number, const std::string& app_author)
    : api_(api), number_(number) {
  const http::Response user = api_.send("GET", "/user");
  author_ = user.status == 403 ? app_author : api_.parse(user, "GET /user").root()["login"].text();
  find_ours();
}

void Thread::find_ours() {
  marker_.reset();
  api_.list(fmt::format("issues/{}/comments", number_), "", [&](const json::Node& comment) {
    const auto marker = marker_of(comment["body"].text_or_empty());
    if (!marker || comment["user"]["login"].text_or_empty() != author_ ||
        (marker_ && id_ < comment["id"].whole()))
      return;
    id_ = comment["id"].whole();
    marker_ = marker;
  });
}

bool Thread::write(const Marker& marker, const std::string& body) {
  json::Writer out;
  out.object([&] { out.field("body", marker.text() + body); });
  for (int tries = 1;; ++tries) {
    const bool creates = !marker_;
    const http::Response response =
        creates ? api_.send("POST", fmt::format("issues/{}/comments", number_), out.line())
                : api_.send("PATCH", fmt::format("issues/comments/{}", id_), out.line());
    // A failed POST may have been stored, and a comment may have been deleted: look again.
    const bool is_unsure = creates ? Api::is_transient(response) : response.status == kNotFound;
    if (!is_unsure || tries == kMostTries) {
      std::ignore = api_.parse(response, "writing the comment");
      return true;
    }
    api_.wait(0.5 * tries);
    find_ours();
    if (creates && marker_ == marker) return true;
    if (marker_ && marker_->is_newer_than(marker)) return false;
  }
}

}  // namespace benchpair::github
