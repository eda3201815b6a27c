#include "runner/process/wire.hpp"

#include <sys/socket.h>

#include <cstring>

#include "common/files/files.hpp"

namespace benchpair::process::wire {
namespace {

struct Shape {
  std::size_t arguments = 0;
  std::size_t environment = 0;
  std::size_t runs = 1;
  std::array<bool, kStreams> has_stream{};
  bool has_answers = false;
};

/// Followed by the CPUs, then by every launch's strings, each ended by NUL.
struct Header {
  Limits limits;
  Order order;
  std::size_t launches = 0;
  std::size_t cpus = 0;
  std::size_t body_bytes = 0;
  std::array<Shape, kMostLaunches> shapes;
};

struct Control {
  alignas(
      cmsghdr) std::array<char, CMSG_SPACE(sizeof(int) * (kStreams + 1) * kMostLaunches)> bytes{};
};

bool receive_exactly(int socket, void* target, std::size_t size) {
  auto* next = static_cast<char*>(target);
  while (size > 0) {
    const auto count = TEMP_FAILURE_RETRY(recv(socket, next, size, 0));
    if (count <= 0) return false;
    next += count;
    size -= static_cast<std::size_t>(count);
  }
  return true;
}

}  // namespace

bool send_job(int socket, const Job& job, const Order& order) {
  Header header{.limits = job.limits,
                .order = order,
                .launches = job.launches.size(),
                .cpus = job.cpus.size()};
  std::string bytes(sizeof header, '\0');
  for (const int cpu : job.cpus) bytes.append(reinterpret_cast<const char*>(&cpu), sizeof cpu);
  const auto add = [&](const std::string& text) {
    bytes.append(text, 0, text.find('\0')).push_back('\0');
  };
  std::vector<int> descriptors;
  for (std::size_t i = 0; i < job.launches.size(); ++i) {
    const Launch& launch = job.launches[i];
    Shape& shape =
        header.shapes.at(i) = {launch.arguments.size(), launch.environment.size(), launch.runs};
    add(launch.program);
    add(launch.directory);
    add(launch.file_log);
    for (const auto& argument : launch.arguments) add(argument);
    for (const auto& variable : launch.environment) add(variable);
    for (std::size_t stream = 0; stream < kStreams; ++stream) {
      shape.has_stream[stream] = launch.streams[stream] >= 0;
      if (shape.has_stream[stream]) descriptors.push_back(launch.streams[stream]);
    }
    shape.has_answers = launch.answers >= 0;
    if (shape.has_answers) descriptors.push_back(launch.answers);
  }
  header.body_bytes = bytes.size() - sizeof header;
  std::memcpy(bytes.data(), &header, sizeof header);

  iovec data{bytes.data(), bytes.size()};
  msghdr message{.msg_iov = &data, .msg_iovlen = 1};
  Control control;
  if (!descriptors.empty()) {
    const std::size_t size = descriptors.size() * sizeof(int);
    message.msg_control = control.bytes.data();
    message.msg_controllen = CMSG_SPACE(size);
    auto* rights = reinterpret_cast<cmsghdr*>(control.bytes.data());
    rights->cmsg_len = CMSG_LEN(size);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(rights), descriptors.data(), size);
  }
  const auto sent = TEMP_FAILURE_RETRY(sendmsg(socket, &message, MSG_NOSIGNAL));
  return sent >= 0 &&
         write_all(socket, std::string_view(bytes).substr(static_cast<std::size_t>(sent)));
}

std::optional<Request> receive_job(int socket) {
  Header header;
  iovec data{&header, sizeof header};
  Control control;
  msghdr message{.msg_iov = &data,
                 .msg_iovlen = 1,
                 .msg_control = control.bytes.data(),
                 .msg_controllen = control.bytes.size()};
  if (TEMP_FAILURE_RETRY(recvmsg(socket, &message, MSG_WAITALL | MSG_CMSG_CLOEXEC)) !=
      sizeof header)
    return std::nullopt;

  Request request{.job = {.limits = header.limits}, .order = header.order};
  if (cmsghdr* rights = CMSG_FIRSTHDR(&message)) {
    std::vector<int> descriptors((rights->cmsg_len - CMSG_LEN(0)) / sizeof(int));
    std::memcpy(descriptors.data(), CMSG_DATA(rights), descriptors.size() * sizeof(int));
    for (const int descriptor : descriptors) request.descriptors.emplace_back(descriptor);
  }
  std::string body(header.body_bytes, '\0');
  if (!receive_exactly(socket, body.data(), body.size())) return std::nullopt;

  const char* next = body.data();
  for (std::size_t i = 0; i < header.cpus; ++i, next += sizeof(int)) {
    std::memcpy(&request.job.cpus.emplace_back(), next, sizeof(int));
  }
  const auto take = [&] {
    std::string text = next;
    next += text.size() + 1;
    return text;
  };
  std::size_t descriptor = 0;
  for (std::size_t i = 0; i < header.launches; ++i) {
    const Shape& shape = header.shapes.at(i);
    Launch& launch = request.job.launches.emplace_back();
    launch.program = take();
    launch.directory = take();
    launch.file_log = take();
    launch.runs = shape.runs;
    while (launch.arguments.size() < shape.arguments) launch.arguments.push_back(take());
    while (launch.environment.size() < shape.environment) launch.environment.push_back(take());
    for (std::size_t stream = 0; stream < kStreams; ++stream) {
      if (shape.has_stream[stream])
        launch.streams[stream] = request.descriptors.at(descriptor++).get();
    }
    if (shape.has_answers) launch.answers = request.descriptors.at(descriptor++).get();
  }
  return request;
}

bool send_report(int socket, const Report& report) {
  return send(socket, &report, sizeof report, MSG_NOSIGNAL) == sizeof report;
}

std::optional<Report> receive_report(int socket) {
  Report report;
  return receive_exactly(socket, &report, sizeof report) ? std::optional(report) : std::nullopt;
}

}  // namespace benchpair::process::wire
