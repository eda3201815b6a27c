#pragma once

#include <set>

#include "runner/layouts/machine_code.hpp"
#include "runner/measures/process_sampler.hpp"

namespace benchpair {

/// The padding of each layout. Every four in a row put the code at each multiple of 16 bytes in a
/// cache line, and more layouts begin with the same ones.
[[nodiscard]] std::vector<std::size_t> draw_shifts(std::uint64_t seed, std::size_t count);

/// The sides' own binaries, each linked in several layouts. The links lie beside the plain one, and
/// take its place in turn, so that commands and search paths need no change.
class ShiftedBuilds {
 public:
  ShiftedBuilds(Workspace& workspace, std::uint64_t seed) : workspace_(workspace), seed_(seed) {}
  ShiftedBuilds(const ShiftedBuilds&) = delete;
  ShiftedBuilds& operator=(const ShiftedBuilds&) = delete;
  /// Leaves the plain builds.
  ~ShiftedBuilds();

  /// Links those of the `used` files that are our own binaries. There are no shifts if none is.
  /// Throws RunError if no code could be moved.
  [[nodiscard]] Layouts link(const PerSide<process::UsedFiles>& used, const OwnBuilds& builds,
                             std::size_t count);
  /// Whether the sides use binaries of their own whose code is not the same, byte for byte.
  [[nodiscard]] bool has_other_code(const PerSide<process::UsedFiles>& used,
                                    const OwnBuilds& builds) const;
  /// Zero is the plain build.
  void select(std::size_t layout);

 private:
  /// A binary's paths, since builds copy and install what they link.
  using Copies = std::map<Fingerprint, std::set<fs::path>>;

  struct Binary {
    std::size_t links = 0;
    std::size_t selected = 0;
    Movement movement;
  };

  [[nodiscard]] Copies own_binaries(Side side, const process::UsedFiles& used,
                                    const OwnBuilds& builds) const;
  /// Returns why some were not linked; nothing if all were.
  std::string relink(Side side, const Copies& wanted, const OwnBuilds& builds,
                     std::span<const std::size_t> shifts);
  /// Takes the links of one binary from the tracer's folder. Returns why it cannot.
  std::string install(const Copies& wanted, const Fingerprint& binary, const fs::path& folder,
                      std::size_t count);

  Workspace& workspace_;
  std::uint64_t seed_;
  std::map<fs::path, Binary> binaries_;
};

}  // namespace benchpair
