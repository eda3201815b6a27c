#include "runner/reach/code_difference.hpp"

#include <algorithm>
#include <deque>

namespace benchpair::reach {
namespace {

using Match = PerSide<const Extent*>;

/// By their names, and namesakes in the order of their addresses.
std::vector<Match> matches_of(const PerSide<const Image*>& images, Extent::Kind kind) {
  std::map<std::string_view, PerSide<std::vector<const Extent*>>> by_name;
  for (const Side side : kSides) {
    for (const Extent& extent : images[side]->named()) {
      if (extent.kind == kind && !extent.name.empty())
        by_name[extent.name][side].push_back(&extent);
    }
  }
  std::vector<Match> matches;
  for (auto& [name, both] : by_name) {
    const std::size_t count = std::max(both.base.size(), both.head.size());
    for (const Side side : kSides) both[side].resize(count);
    for (std::size_t i = 0; i < count; ++i) matches.push_back({both.base[i], both.head[i]});
  }
  return matches;
}

/// Walks both binaries at once, from pieces that stand for each other to those that they lead to.
class Walk {
 public:
  explicit Walk(const PerSide<const Image*>& images) : images_(images) {}

  /// Returns the node of those two.
  std::size_t add(const Extent& base, const Extent& head) {
    const auto [known, is_new] =
        indexes_.try_emplace({base.start, base.size, head.start, head.size}, nodes_.size());
    if (is_new) nodes_.push_back({{base, head}});
    return known->second;
  }

  void finish() {
    std::vector<std::size_t> differing;
    for (; compared_ < nodes_.size(); ++compared_) {
      if (!is_alike(compared_)) differing.push_back(compared_);
    }
    while (!differing.empty()) {
      Node& node = nodes_[differing.back()];
      differing.pop_back();
      if (!std::exchange(node.differs, true))
        differing.insert(differing.end(), node.users.begin(), node.users.end());
    }
  }

  [[nodiscard]] bool differs(std::size_t node) const { return nodes_[node].differs; }

 private:
  struct Node {
    PerSide<Extent> extents;
    std::vector<std::size_t> users;
    bool differs = false;
  };

  bool is_alike(std::size_t index) {
    const Piece base = images_.base->piece_of(nodes_[index].extents.base);
    const Piece head = images_.head->piece_of(nodes_[index].extents.head);
    if (base.bytes != head.bytes || base.links.size() != head.links.size()) return false;
    for (std::size_t i = 0; i < base.links.size(); ++i) {
      if (!follow(base.links[i], head.links[i], index)) return false;
    }
    return true;
  }

  bool follow(const Link& from_base, const Link& from_head, std::size_t user) {
    const Extent base = images_.base->target_of(from_base);
    const Extent head = images_.head->target_of(from_head);
    const bool is_opaque = base.kind == Extent::Kind::kOpaque && head.kind == base.kind;
    if (is_opaque) return true;
    if (base.kind != head.kind || base.name != head.name ||
        from_base.address - base.start != from_head.address - head.start)
      return from_base.is_guess && from_base.address == from_head.address &&
             is_number(base, from_base);
    if (base.kind != Extent::Kind::kFunction) nodes_[add(base, head)].users.push_back(user);
    return true;
  }

  /// A pointer that has stayed as it was while its target has changed would be to a start.
  static bool is_number(const Extent& target, const Link& link) {
    return target.kind == Extent::Kind::kNameless || target.start != link.address;
  }

  PerSide<const Image*> images_;
  std::deque<Node> nodes_;
  std::map<std::array<std::uint64_t, 4>, std::size_t> indexes_;
  std::size_t compared_ = 0;
};

/// The starts of all that some function leads to.
std::set<std::uint64_t> data_in_use(const Image& image) {
  std::set<std::uint64_t> seen;
  std::vector<Extent> open;
  std::ranges::copy_if(image.named(), std::back_inserter(open),
                       [](const Extent& extent) { return extent.kind == Extent::Kind::kFunction; });
  while (!open.empty()) {
    const Piece piece = image.piece_of(open.back());
    open.pop_back();
    for (const Link& link : piece.links) {
      const Extent target = image.target_of(link);
      if (target.kind != Extent::Kind::kFunction && seen.insert(target.start).second)
        open.push_back(target);
    }
  }
  return seen;
}

/// Code may reach a variable by arithmetic on another's address, or through another binary.
void weigh_variables(const PerSide<const Image*>& images, const std::vector<Match>& changed,
                     CodeDifference& difference) {
  if (changed.empty()) return;
  for (const Side side : kSides) {
    const std::set<std::uint64_t> used = data_in_use(*images[side]);
    const auto offered = images[side]->elf().exchange().offered;
    for (const Match& match : changed) {
      if (match[side] == nullptr) continue;
      const std::string_view name = match[side]->name;
      if (offered.contains(name)) difference.offered_variables.emplace_back(name);
      // Tables for exceptions may have names, and Go's linker makes tables for the runtime.
      if (!used.contains(match[side]->start) && !offered.contains(name) && !images[side]->is_go() &&
          !name.starts_with("DW.ref.") && !name.starts_with("_ZT"))
        difference.stray_variable = name;
    }
  }
}

}  // namespace

CodeDifference difference_between(const Image& base, const Image& head) {
  const PerSide<const Image*> images{&base, &head};
  Walk walk(images);
  const std::size_t thread_storage = walk.add(base.thread_storage(), head.thread_storage());
  std::vector<Match> functions = matches_of(images, Extent::Kind::kFunction);
  std::vector<Match> variables = matches_of(images, Extent::Kind::kVariable);
  const auto is_in_both = [](const Match& match) {
    return match.base != nullptr && match.head != nullptr;
  };
  for (const auto* matches : {&functions, &variables}) {
    for (const Match& match : *matches) {
      if (is_in_both(match)) walk.add(*match.base, *match.head);
    }
  }
  walk.finish();
  for (auto* matches : {&functions, &variables}) {
    std::erase_if(*matches, [&](const Match& match) {
      return is_in_both(match) && !walk.differs(walk.add(*match.base, *match.head));
    });
  }

  CodeDifference difference;
  for (const Match& match : functions) {
    ChangedFunction& function = difference.functions.emplace_back();
    for (const Side side : kSides) {
      if (match[side] == nullptr) continue;
      function.symbol = match[side]->name;
      function.entrances[side] = images[side]->entrances_of(*match[side]);
    }
  }
  weigh_variables(images, variables, difference);
  if (walk.differs(thread_storage)) difference.stray_variable = "thread-local storage";
  return difference;
}

}  // namespace benchpair::reach
