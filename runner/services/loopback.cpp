#include "runner/services/loopback.hpp"

#include <netinet/in.h>
#include <sys/socket.h>

#include <cstring>

#include "common/files/descriptor.hpp"
#include "common/support/error.hpp"

namespace benchpair {
namespace {

sockaddr_in loopback_at(int port) {
  return {AF_INET, htons(static_cast<std::uint16_t>(port)), {htonl(INADDR_LOOPBACK)}};
}

template <typename Address>
bool accepts(int family, const Address& address) {
  const Descriptor probe(socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  Address own{};
  socklen_t size = sizeof own;
  // A socket may be given the very port that it calls, and then connects to itself.
  return connect(probe.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 &&
         getsockname(probe.get(), reinterpret_cast<sockaddr*>(&own), &size) == 0 &&
         std::memcmp(&own, &address, sizeof own) != 0;
}

}  // namespace

PerSide<int> free_ports() {
  PerSide<Descriptor> holders;
  PerSide<int> ports;
  for (const Side side : kSides) {
    holders[side] = Descriptor(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    sockaddr_in address = loopback_at(0);
    socklen_t size = sizeof address;
    if (bind(holders[side].get(), reinterpret_cast<sockaddr*>(&address), size) != 0 ||
        getsockname(holders[side].get(), reinterpret_cast<sockaddr*>(&address), &size) != 0)
      throw RunError("cannot find a free port on 127.0.0.1: {}", std::strerror(errno));
    ports[side] = ntohs(address.sin_port);
  }
  return ports;
}

bool is_listening(int port) {
  return accepts(AF_INET, loopback_at(port)) ||
         accepts(AF_INET6, sockaddr_in6{AF_INET6, htons(static_cast<std::uint16_t>(port)), 0,
                                        in6addr_loopback});
}

}  // namespace benchpair
