#include "runner/process/listeners.hpp"

#include <netinet/in.h>
#include <sys/un.h>

#include <cstring>

#include "common/support/text.hpp"

namespace benchpair::process {
namespace {

/// By what a descriptor of the socket links to.
std::map<std::string, std::string> listening_addresses() {
  std::map<std::string, std::string> addresses;
  const auto link_to = [](const std::string& inode) { return "socket:[" + inode + ']'; };
  // "0: 0100007F:1F90 00000000:0000 STATE ... INODE ...".
  for (const auto& line :
       split(text_if_any("/proc/net/tcp") + text_if_any("/proc/net/tcp6"), "\n")) {
    if (const Strings words = split(line); words.size() > 9 && words[3] == "0A")
      addresses[link_to(words[9])] =
          std::to_string(std::stoul(words[1].substr(words[1].find(':') + 1), nullptr, 16));
  }
  // "0000: 00000002 00000000 FLAGS 0001 01 INODE PATH".
  for (const auto& line : split(text_if_any("/proc/net/unix"), "\n")) {
    if (const Strings words = split(line); words.size() > 7 && words[3] == "00010000")
      addresses[link_to(words[6])] = line.substr(line.find(' ' + words[7]) + 1);
  }
  return addresses;
}

template <typename Address>
Address address_in(std::string_view bytes) {
  Address address{};
  std::memcpy(&address, bytes.data(), std::min(bytes.size(), sizeof address));
  return address;
}

}  // namespace

Listeners find_listeners() {
  const auto addresses = listening_addresses();
  Listeners listeners;
  for (const auto& [link, address] : addresses) listeners[address] = 0;
  std::error_code gone;
  const fs::directory_iterator end;
  for (fs::directory_iterator process("/proc", gone); process != end; process.increment(gone)) {
    const auto pid = parse_unsigned(process->path().filename().native());
    if (!pid) continue;
    for (fs::directory_iterator open(process->path() / "fd", gone); open != end;
         open.increment(gone)) {
      if (const auto found = addresses.find(fs::read_symlink(*open, gone));
          found != addresses.end())
        listeners[found->second] = static_cast<pid_t>(*pid);
    }
  }
  return listeners;
}

std::string local_address(std::string_view bytes) {
  const auto family = address_in<sockaddr>(bytes).sa_family;
  if (family == AF_UNIX) {
    const std::string_view path = bytes.substr(offsetof(sockaddr_un, sun_path));
    return std::string(path.substr(0, path.find('\0')));
  }
  const auto four = address_in<sockaddr_in>(bytes);
  const auto six = address_in<sockaddr_in6>(bytes).sin6_addr;
  const auto is_here = [](in_addr_t host) {
    return host == INADDR_ANY || ntohl(host) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
  };
  const bool is_local =
      family == AF_INET
          ? is_here(four.sin_addr.s_addr)
          : family == AF_INET6 && (IN6_IS_ADDR_LOOPBACK(&six) ||
                                   (IN6_IS_ADDR_V4MAPPED(&six) && is_here(six.s6_addr32[3])));
  // Both families have the port in one place.
  return is_local ? std::to_string(ntohs(four.sin_port)) : "";
}

}  // namespace benchpair::process
