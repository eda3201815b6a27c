// C, C++, Rust, Go and whatever else is compiled: the tracer's addresses, named by the binaries.

#include <algorithm>

#include "common/support/inert.hpp"
#include "runner/elf/symbols.hpp"
#include "runner/explain/runtime.hpp"

namespace benchpair::profiling {
namespace {

class Native : public Runtime {
 public:
  std::optional<Stack> stack_at(const Moment& moment) override {
    Stack stack;
    for (std::size_t depth = moment.addresses.size(); depth > 0; --depth) {
      const Function& function = function_at(moment.addresses[depth - 1]);
      // Nothing tells one nameless function of a file from the next.
      if (stack.empty() || stack.back() != function || !function.name.starts_with('['))
        stack.push_back(function);
    }
    if (stack.empty()) stack.push_back({"[unknown]", FunctionKind::kLibrary});
    const auto own =
        std::ranges::find(stack.rbegin(), stack.rend(), FunctionKind::kFunction, &Function::kind);
    if (own != stack.rend() && own->name.starts_with('[')) nameless_[own->name] += moment.count;
    all_ += moment.count;
    return stack;
  }

  [[nodiscard]] Strings hints() const override {
    Strings lines;
    for (const auto& [name, count] : nameless_) {
      if (10 * count < all_) continue;
      lines.push_back(
          fmt::format("{} is stripped, so its time is shown under its file's name; build it "
                      "without -s or strip to see its functions",
                      quote(name.substr(1, name.size() - 2))));
    }
    return lines;
  }

 private:
  const Function& function_at(const Address& address) {
    static const Function generated{"[generated code]", FunctionKind::kLibrary};
    if (address.file.empty()) return generated;
    auto file = files_.find(address.file);
    if (file == files_.end())
      file = files_.emplace(address.file, File{Symbols(address.file)}).first;
    const auto [known, is_new] = file->second.functions.try_emplace(address.offset);
    if (is_new) known->second = file->second.symbols.at(address.offset);
    return known->second;
  }

  struct File {
    Symbols symbols;
    std::map<std::uint64_t, Function> functions;
  };

  std::map<std::string, File> files_;
  /// Counts, by the name that a stripped file is shown under.
  std::map<std::string, std::uint64_t> nameless_;
  std::uint64_t all_ = 0;
};

}  // namespace

std::unique_ptr<Runtime> make_native_runtime() {
  return std::make_unique<Native>();
}

}  // namespace benchpair::profiling
