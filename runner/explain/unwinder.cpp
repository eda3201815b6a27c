#include "runner/explain/unwinder.hpp"

#include <elfutils/libdwfl.h>

#include <algorithm>

namespace benchpair::profiling {
namespace {

/// The standard search for debug files may ask a server.
int no_debug_file(Dwfl_Module* /*module*/, void** /*data*/, const char* /*name*/,
                  Dwarf_Addr /*base*/, const char* /*file*/, const char* /*link*/,
                  GElf_Word /*checksum*/, char** /*found*/) {
  return -1;
}

int add_frame(Dwfl_Frame* frame, void* list) {
  auto& addresses = *static_cast<std::vector<Address>*>(list);
  Dwarf_Addr address = 0;
  bool is_exact = false;
  if (!dwfl_frame_pc(frame, &address, &is_exact)) return DWARF_CB_ABORT;
  // A return address may already lie in the next function.
  if (!is_exact) --address;
  Dwfl_Module* module = dwfl_addrmodule(dwfl_thread_dwfl(dwfl_frame_thread(frame)), address);
  Dwarf_Addr bias = 0;
  Dwarf_Addr end = 0;
  const char* file =
      dwfl_module_info(module, nullptr, nullptr, &end, nullptr, nullptr, nullptr, nullptr);
  if (file == nullptr || address >= end || dwfl_module_getelf(module, &bias) == nullptr) {
    addresses.emplace_back();
    return DWARF_CB_ABORT;
  }
  addresses.push_back({file, address - bias});
  // One is left for the kernel or for waiting.
  return addresses.size() + 1 < kDeepestStack ? DWARF_CB_OK : DWARF_CB_ABORT;
}

}  // namespace

void Unwinder::read_maps(pid_t thread) {
  static constexpr Dwfl_Callbacks kCallbacks{.find_elf = dwfl_linux_proc_find_elf,
                                             .find_debuginfo = no_debug_file};
  modules_ = {dwfl_begin(&kCallbacks), dwfl_end};
  dwfl_linux_proc_report(modules_.get(), thread);
  dwfl_report_end(modules_.get(), nullptr, nullptr);
  dwfl_linux_proc_attach(modules_.get(), process_, true);
}

std::vector<Address> Unwinder::walk(pid_t thread) const {
  std::vector<Address> addresses;
  if (modules_) dwfl_getthread_frames(modules_.get(), thread, add_frame, &addresses);
  return addresses;
}

std::vector<Address> Unwinder::stack_of(pid_t thread) {
  constexpr std::size_t kEagerReads = 8;
  std::vector<Address> addresses = walk(thread);
  if (!addresses.empty() && !addresses.back().file.empty()) return addresses;
  // A library may have been loaded since. Generated code is in no file, so we look ever more
  // seldom.
  if (++misses_ <= patience_) return addresses;
  if (misses_ >= kEagerReads) patience_ = 2 * misses_;
  read_maps(thread);
  return walk(thread);
}

}  // namespace benchpair::profiling
