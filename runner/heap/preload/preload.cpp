// Preloaded into every process of a counted run. It uses nothing of C++'s runtime, and names no
// version of the C library, so that it loads on any distribution. `new` goes through `malloc`.

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <tuple>

#include "runner/heap/preload/book.hpp"

extern "C" {
/// For python_stacks.py: whether it is at work itself, and the number of the present stack.
std::array<std::int64_t, 2> benchpair_heap_python;  // NOLINT(misc-use-internal-linkage)
[[gnu::weak]] extern char __libc_single_threaded;   // NOLINT(readability-redundant-declaration)
}

namespace benchpair::heap {
namespace {

struct {
  decltype(&::malloc) malloc;
  decltype(&::calloc) calloc;
  decltype(&::realloc) realloc;
  decltype(&::memalign) memalign;
  decltype(&::free) free;
  decltype(&::malloc_usable_size) usable_size;
  decltype(&::mmap) mmap;
  decltype(&::munmap) munmap;
  decltype(&::sbrk) sbrk;
  decltype(&::clock_gettime) clock_gettime;
  int (*backtrace)(void**, int);
} next;

bool is_resolving = false;
bool has_started = false;
Book* book = nullptr;
Account* own = nullptr;
std::uint32_t own_index = 0;
std::array<char, PATH_MAX> stacks_file;
[[gnu::tls_model("initial-exec")]] thread_local bool is_inside = false;

/// A locked addition would cost more than all the rest.
std::int64_t add(std::int64_t& cell, std::int64_t more) {
  if (&__libc_single_threaded != nullptr && __libc_single_threaded != 0) return cell += more;
  return __atomic_add_fetch(&cell, more, __ATOMIC_RELAXED);
}

void raise_to(std::int64_t& cell, std::int64_t value) {
  for (std::int64_t seen = cell;
       value > seen && !__atomic_compare_exchange_n(&cell, &seen, value, true, __ATOMIC_RELAXED,
                                                    __ATOMIC_RELAXED);) {
  }
}

/// For what several processes count up.
std::int64_t take_next(std::int64_t& count) {
  return __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED);
}

void open_account() {
  const Account* parent = own;
  own_index = static_cast<std::uint32_t>(take_next(book->processes.count));
  own = &book->processes.at(own_index);
  std::ignore = readlink("/proc/self/exe", own->program.data(), own->program.size() - 1);
  if (parent != nullptr) own->peak = own->recent_peak = own->live = parent->live;
}

template <typename Function>
void resolve(Function& function, const char* name) {
  function = reinterpret_cast<Function>(dlsym(RTLD_NEXT, name));
}

void open_book() {
  const char* folder = std::getenv(kFolderVariable);
  if (folder == nullptr) return;
  std::snprintf(stacks_file.data(), stacks_file.size(), "%s/book", folder);
  const int file = open(stacks_file.data(), O_RDWR | O_CLOEXEC);
  if (file < 0) return;
  void* mapping = next.mmap(nullptr, sizeof(Book), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  if (mapping == MAP_FAILED) return;
  std::snprintf(stacks_file.data(), stacks_file.size(), "%s/stacks", folder);
  book = static_cast<Book*>(mapping);
  // glibc has pthread_atfork in a static library alone.
  int (*at_fork)(void (*)(), void (*)(), void (*)(), void*) = nullptr;
  resolve(at_fork, "__register_atfork");
  if (at_fork == nullptr) resolve(at_fork, "pthread_atfork");
  at_fork(nullptr, nullptr, open_account, nullptr);
  if (book->stride > 0) resolve(next.backtrace, "backtrace");
  open_account();
}

/// Other libraries' constructors run before ours, so any call may be the first.
[[gnu::constructor, gnu::noinline]] void start() {
  if (has_started || is_resolving) return;
  const int error = errno;
  is_resolving = true;
  resolve(next.malloc, "malloc");
  resolve(next.calloc, "calloc");
  resolve(next.realloc, "realloc");
  resolve(next.memalign, "memalign");
  resolve(next.free, "free");
  resolve(next.usable_size, "malloc_usable_size");
  resolve(next.mmap, "mmap");
  resolve(next.munmap, "munmap");
  resolve(next.sbrk, "sbrk");
  resolve(next.clock_gettime, "clock_gettime");
  is_resolving = false;
  has_started = environ != nullptr;
  if (has_started) open_book();
  errno = error;
}

/// False while `dlsym` asks for memory, which it can do without.
bool is_ready() {
  if (!has_started) start();
  return !is_resolving;
}

bool is_counting() {
  return own != nullptr && !is_inside && benchpair_heap_python[0] == 0;
}

// The last bytes of each block have the size that was asked for, and the number of its stack.

using Trailer = std::uint64_t;
constexpr unsigned kStackBits = 24;
constexpr Trailer kStackMask = (Trailer{1} << kStackBits) - 1;

/// Mixed into a trailer, so that other bytes do not pass for one.
Trailer key_of(const void* block) {
  return reinterpret_cast<std::uintptr_t>(block) * 0x9E3779B97F4A7C15U;
}

void write_trailer(void* block, std::size_t size, std::uint32_t stack) {
  const Trailer trailer = (size << kStackBits | stack) ^ key_of(block);
  __builtin_memcpy(static_cast<char*>(block) + next.usable_size(block) - sizeof trailer, &trailer,
                   sizeof trailer);
}

Event read_trailer(void* block) {
  const std::size_t room = next.usable_size(block);
  Trailer trailer = 0;
  if (room < sizeof trailer) return {};
  __builtin_memcpy(&trailer, static_cast<char*>(block) + room - sizeof trailer, sizeof trailer);
  trailer ^= key_of(block);
  if (trailer >> kStackBits > room) return {};
  return {static_cast<std::int64_t>(trailer >> kStackBits),
          static_cast<std::uint32_t>(trailer & kStackMask), own_index};
}

std::size_t with_trailer(std::size_t size) {
  return size > SIZE_MAX - sizeof(Trailer) ? SIZE_MAX : size + sizeof(Trailer);
}

std::uint32_t new_stack() {
  return static_cast<std::uint32_t>(static_cast<Trailer>(take_next(book->stacks) + 1) & kStackMask);
}

constexpr int kDeepest = 96;
constexpr std::size_t kLongestLine = std::size_t{kDeepest} * (PATH_MAX + 32);

struct Line {
  char* text;
  std::size_t length;
  std::uintptr_t address;
};

int add_frame_if_within(dl_phdr_info* file, std::size_t /*size*/, void* data) {
  Line& line = *static_cast<Line*>(data);
  const std::uintptr_t offset = line.address - file->dlpi_addr;
  if (std::none_of(file->dlpi_phdr, file->dlpi_phdr + file->dlpi_phnum, [&](const auto& segment) {
        return segment.p_type == PT_LOAD && offset - segment.p_vaddr < segment.p_memsz;
      }))
    return 0;
  line.length += static_cast<std::size_t>(std::sprintf(line.text + line.length, "\t@%zu:", offset));
  char* path = line.text + line.length;
  const char* name = *file->dlpi_name == 0 ? own->program.data() : file->dlpi_name;
  // Resolving each frame's links would take most of a run's time.
  if (*name == '/') {
    std::snprintf(path, PATH_MAX, "%s", name);
  } else if (realpath(name, path) == nullptr) {
    *path = 0;
  }
  line.length += std::strlen(path);
  return 1;
}

void describe(std::uint32_t stack, const std::array<void*, kDeepest>& frames, int depth) {
  Line line{static_cast<char*>(next.malloc(kLongestLine)), 0, 0};
  if (line.text == nullptr) return;
  line.length = static_cast<std::size_t>(std::sprintf(line.text, "%u\t0", stack));
  while (depth-- > 0) {
    // A return address may already lie in the next function.
    line.address = reinterpret_cast<std::uintptr_t>(frames[static_cast<std::size_t>(depth)]) - 1;
    dl_iterate_phdr(add_frame_if_within, &line);
  }
  line.text[line.length++] = '\n';
  const int file = open(stacks_file.data(), O_WRONLY | O_APPEND | O_CLOEXEC);
  std::ignore = write(file, line.text, line.length);
  close(file);
  next.free(line.text);
}

std::uint32_t native_stack() {
  // Each has the upper bits of a hash, and a stack's number.
  static std::array<Trailer, 1U << 20U> known;
  std::array<void*, kDeepest> frames{};
  const int depth = next.backtrace != nullptr ? next.backtrace(frames.data(), kDeepest) : 0;
  Trailer hash = 1;
  for (const void* frame : frames)
    hash = (hash ^ hash >> 29U) * 0xBF58476D1CE4E5B9U + key_of(frame);
  std::size_t place = hash >> 44U;
  for (; known[place] != 0; place = (place + 1) % known.size()) {
    const Trailer entry = known[place];
    if ((entry ^ hash) >> kStackBits == 0) return entry & kStackMask;
  }
  const std::uint32_t stack = new_stack();
  if (stack < known.size() / 2) known[place] = (hash & ~kStackMask) | stack;
  describe(stack, frames, depth);
  return stack;
}

struct {
  void* block;
  Event* event;
} latest;

[[gnu::noinline]] std::uint32_t log_allocation(void* block, std::int64_t size) {
  // At random, or a loop of the same period would always be met at one place.
  static std::uint64_t lot = 0;
  lot = lot * 6364136223846793005U + 1442695040888963407U;
  latest = {};
  if (static_cast<std::int64_t>(lot >> 33U) % weight_of(size, book->stride) != 0) return 0;
  const int error = errno;
  is_inside = true;
  const auto stack = benchpair_heap_python[1] != 0
                         ? static_cast<std::uint32_t>(benchpair_heap_python[1])
                         : native_stack();
  is_inside = false;
  errno = error;
  latest = {block, &(book->events.at(take_next(book->events.count)) = {size, stack, own_index})};
  return stack;
}

void* counted(void* block, std::size_t size) {
  if (block == nullptr) return nullptr;
  if (!is_counting()) {
    write_trailer(block, 0, 0);
    return block;
  }
  const auto bytes = static_cast<std::int64_t>(size);
  add(own->allocations, 1);
  add(own->allocated, bytes);
  if (const std::int64_t live = add(own->live, bytes); live > own->recent_peak) {
    raise_to(own->recent_peak, live);
    raise_to(own->peak, live);
  }
  write_trailer(block, size, book->stride > 0 ? log_allocation(block, bytes) : 0);
  return block;
}

void release(const Event& block) {
  if (own == nullptr || block.size == 0) return;
  add(own->live, -block.size);
  if (block.stack != 0)
    book->events.at(take_next(book->events.count)) = {-block.size, block.stack, own_index};
}

void* aligned(std::size_t alignment, std::size_t size) {
  return is_ready() ? counted(next.memalign(alignment, with_trailer(size)), size) : nullptr;
}

void note_mapping(std::int64_t more) {
  if (own == nullptr) return;
  own->mapped = std::max<std::int64_t>(own->mapped + more, 0);
  raise_to(own->most_mapped, own->mapped);
}

void mark(const timespec& time, bool is_cpu_clock) {
  Mark mark{.nanoseconds = time.tv_sec * 1'000'000'000 + time.tv_nsec,
            .thread = reinterpret_cast<std::uintptr_t>(&is_inside),
            .process = own_index,
            .is_cpu_clock = is_cpu_clock,
            .events = book->events.count,
            .live = own->live,
            .recent_peak = own->recent_peak};
  own->recent_peak = own->live;
  for (std::int64_t i = 0; i < book->processes.count; ++i) {
    mark.allocations += book->processes.at(i).allocations;
    mark.allocated += book->processes.at(i).allocated;
  }
  book->marks.at(take_next(book->marks.count)) = mark;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

void* malloc(std::size_t size) noexcept {
  return is_ready() ? counted(next.malloc(with_trailer(size)), size) : nullptr;
}

void* calloc(std::size_t count, std::size_t each) noexcept {
  std::size_t size = 0;
  if (__builtin_mul_overflow(count, each, &size)) size = SIZE_MAX;
  return is_ready() ? counted(next.calloc(1, with_trailer(size)), size) : nullptr;
}

void free(void* block) noexcept {
  if (block == nullptr || !is_ready()) return;
  release(read_trailer(block));
  next.free(block);
}

void* realloc(void* block, std::size_t size) noexcept {
  if (block == nullptr) return malloc(size);
  if (!is_ready()) return nullptr;
  const Event old = read_trailer(block);
  void* moved = next.realloc(block, size == 0 ? 0 : with_trailer(size));
  if (moved != nullptr || size == 0) release(old);
  return size == 0 ? moved : counted(moved, size);
}

void* memalign(std::size_t alignment, std::size_t size) noexcept {
  return aligned(alignment, size);
}

void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return aligned(alignment, size);
}

int posix_memalign(void** block, std::size_t alignment, std::size_t size) noexcept {
  if (alignment < sizeof(void*) || (alignment & (alignment - 1)) != 0) return EINVAL;
  void* made = aligned(alignment, size);
  if (made == nullptr) return ENOMEM;
  *block = made;
  return 0;
}

void* valloc(std::size_t size) noexcept {
  return aligned(static_cast<std::size_t>(getpagesize()), size);
}

void* pvalloc(std::size_t size) noexcept {
  const auto page = static_cast<std::size_t>(getpagesize());
  return aligned(page, std::max(size, (size + page - 1) / page * page));
}

std::size_t malloc_usable_size(void* block) noexcept {
  if (block == nullptr || !is_ready()) return 0;
  return std::max(next.usable_size(block), sizeof(Trailer)) - sizeof(Trailer);
}

void* mmap(void* place, std::size_t size, int protection, int flags, int file,
           off_t offset) noexcept {
  is_ready();
  if ((flags & (MAP_ANONYMOUS | MAP_PRIVATE | MAP_STACK)) == (MAP_ANONYMOUS | MAP_PRIVATE) &&
      (protection & PROT_EXEC) == 0)
    note_mapping(static_cast<std::int64_t>(size));
  return next.mmap(place, size, protection, flags, file, offset);
}

void* mmap64(void* place, std::size_t size, int protection, int flags, int file,
             off64_t offset) noexcept {
  return mmap(place, size, protection, flags, file, offset);
}

int munmap(void* place, std::size_t size) noexcept {
  is_ready();
  note_mapping(-static_cast<std::int64_t>(size));
  return next.munmap(place, size);
}

void* sbrk(std::intptr_t more) noexcept {
  is_ready();
  note_mapping(more);
  return next.sbrk(more);
}

int clock_gettime(clockid_t clock, timespec* time) noexcept {
  is_ready();
  const int result = next.clock_gettime(clock, time);
  const bool is_cpu_clock = clock == CLOCK_THREAD_CPUTIME_ID || clock == CLOCK_PROCESS_CPUTIME_ID;
  if (result == 0 && (is_cpu_clock || clock == CLOCK_MONOTONIC) && is_counting() &&
      book->wants_marks)
    mark(*time, is_cpu_clock);
  return result;
}

/// For python_stacks.py, as are those below.
std::uint32_t benchpair_heap_new_stack() {
  return new_stack();
}

/// Takes back the latest allocation, if it holds the address.
void benchpair_heap_forget(const char* address) {
  if (latest.event == nullptr || address < latest.block ||
      address >= static_cast<char*>(latest.block) + latest.event->size)
    return;
  write_trailer(latest.block, static_cast<std::size_t>(latest.event->size),
                latest.event->stack = 0);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace benchpair::heap
