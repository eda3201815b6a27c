#include "publisher/thread.hpp"

#include "common/json/writer.hpp"

namespace benchpair {
namespace {

void read_fields(std::string_view line, Marker& marker) {
  if (!line.starts_with("<!-- bench-publish ")) return;
  for (const auto& field : split(line)) {
    const std::string value = field.substr(field.find('=') + 1);
    if (field.starts_with("run=")) marker.run = parse_unsigned(value).value_or(0);
    if (field.starts_with("attempt=")) marker.attempt = parse_unsigned(value).value_or(0);
    if (field.starts_with("head=")) marker.head = value;
    if (field.starts_with("workflow=")) marker.workflow = value;
    if (field.starts_with("state=")) marker.state = value;
  }
}

std::optional<Marker> marker_of(std::string_view body) {
  if (!body.starts_with("<!-- bench-publish ")) return std::nullopt;
  const auto lines = split_lines(trim(body));
  Marker marker;
  read_fields(lines.front(), marker);
  read_fields(lines.back(), marker);
  return marker;
}

}  // namespace

std::string Marker::first_line() const {
  return fmt::format("<!-- bench-publish run={} attempt={} head={} -->\n\n", run, attempt, head);
}

std::string Marker::last_line() const {
  return fmt::format("\n<!-- bench-publish workflow={} state={} -->\n", workflow, state);
}

Thread::Thread(Forge& forge, std::uint64_t number, const std::string& app_author)
    : forge_(forge), api_(forge.api()), routes_(forge.comment_routes(number)) {
  const http::Response user = api_.send("GET", "/user");
  knows_author_ = user.status != 403;
  author_ = knows_author_ ? api_.parse(user, "GET /user").root()[routes_.name].text() : app_author;
  find_ours();
}

void Thread::find_ours() {
  marker_.reset();
  others_.clear();
  api_.list(routes_.list, "", [&](const json::Node& comment) {
    const std::string body = comment["body"].text_or_empty();
    const auto marker = marker_of(body);
    const std::string author = comment[routes_.author][routes_.name].text_or_empty();
    if (!marker ||
        (author != author_ && (knows_author_ || author.empty() || !forge_.may_be_us(author))))
      return;
    if (!marker->workflow.empty() && marker->workflow != forge_.run().workflow) {
      others_.push_back(*marker);
    } else if (!marker_ || comment["id"].whole() < id_) {
      id_ = comment["id"].whole();
      marker_ = marker;
    }
  });
}

bool Thread::write(const Marker& marker, const std::string& body) {
  json::Writer out;
  out.object([&] { out.field("body", marker.first_line() + body + marker.last_line()); });
  for (int tries = 1;; ++tries) {
    const bool creates = !marker_;
    const http::Response response =
        creates ? api_.send("POST", routes_.list, out.line())
                : api_.send(routes_.edit_method, routes_.edit + std::to_string(id_), out.line());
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

}  // namespace benchpair
