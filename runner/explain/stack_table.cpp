#include "runner/explain/stack_table.hpp"

#include <algorithm>

#include "common/support/inert.hpp"

namespace benchpair::profiling {
namespace {

/// What is left of a stack when the profile has no room for its callers.
Stack shortened(const Stack& stack) {
  const auto own =
      std::ranges::find(stack.rbegin(), stack.rend(), FunctionKind::kFunction, &Function::kind);
  Stack kept{{"(callers left out)", FunctionKind::kLibrary}};
  if (own != stack.rend()) kept.push_back(*own);
  if (own == stack.rend() || stack.back().kind > FunctionKind::kLibrary)
    kept.push_back(stack.back());
  return kept;
}

}  // namespace

std::size_t StackTable::index_of(Stack stack) {
  if (stack.size() > kDeepestStack) stack.erase(stack.begin(), stack.end() - kDeepestStack);
  const auto lacks_room = [&](std::size_t quarters) {
    return !stacks_.contains(stack) &&
           (4 * stacks_.size() >= quarters * (kMostStacks - 1) ||
            4 * (functions_.size() + stack.size()) >= quarters * (kMostFunctions - 1));
  };
  if (lacks_room(3)) stack = shortened(stack);
  if (lacks_room(4)) stack = {{"(left out)", FunctionKind::kLibrary}};
  const auto [known, is_new] = stacks_.try_emplace(stack, stacks_.size());
  if (!is_new) return known->second;
  auto& indexes = profile_.stacks.emplace_back();
  for (const auto& function : stack) {
    indexes.push_back(functions_.try_emplace(function, functions_.size()).first->second);
    if (functions_.size() > profile_.functions.size())
      profile_.functions.push_back(
          {one_line(function.name, kLongestFunctionName - 1), function.kind});
  }
  return known->second;
}

std::size_t numbers_in(const Profile& profile) {
  std::size_t numbers = profile.functions.size() * 4;
  for (const auto& stack : profile.stacks) numbers += stack.size() / 4 + profile.base.size();
  return numbers;
}

}  // namespace benchpair::profiling
