#include "runner/heap/preloaded.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <regex>

namespace benchpair::heap {
namespace {

constexpr std::string_view kLibrary = "libbenchpair-heap.so";

/// Only the pages that are used take up room.
std::shared_ptr<Book> map_book(const fs::path& folder) {
  const fs::path path = folder / "book";
  const Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
  void* mapping =
      ftruncate(file.get(), sizeof(Book)) != 0
          ? MAP_FAILED
          : mmap(nullptr, sizeof(Book), PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
  if (mapping == MAP_FAILED) throw RunError("{}: {}", path.string(), std::strerror(errno));
  return {static_cast<Book*>(mapping), [](Book* book) { munmap(book, sizeof(Book)); }};
}

template <typename Item, std::size_t Size>
std::vector<Item> latest_in(Ring<Item, Size>& ring) {
  std::vector<Item> items;
  for (std::int64_t i = std::max<std::int64_t>(ring.count - std::ssize(ring.items), 0);
       i < ring.count; ++i)
    items.push_back(ring.at(i));
  return items;
}

/// A project's `xmalloc` allocates for others, as `operator new` does.
bool only_passes_on(const std::string& name) {
  static const std::regex wrapper("(^|[_:.])x?((m|c|re|z)alloc(array|_?0)?|strn?dup)$",
                                  std::regex::icase);
  return std::regex_search(name, wrapper);
}

/// The lines of the file `stacks`, of which few are ever asked for.
class StackLines {
 public:
  StackLines(const fs::path& file, KnownSymbols& symbols)
      : text_(read_file(file, SIZE_MAX)), symbols_(symbols) {
    for (const std::string_view line : split_lines(text_))
      lines_[parse_unsigned(line.substr(0, line.find('\t'))).value_or(0)] = line;
  }

  Stack stack_of(std::uint64_t number) {
    Stack stack;
    for (Strings fields; number != 0 && stack.size() < kDeepestStack &&
                         (fields = split(lines_[number], "\t")).size() >= 2;
         number = parse_unsigned(fields[1]).value_or(0)) {
      for (std::size_t i = fields.size(); i-- > 2;) {
        if (!fields[i].ends_with(kLibrary)) stack.push_back(function_of(fields[i]));
      }
    }
    std::ranges::reverse(stack);
    return stack.empty() ? Stack{{"[unknown]", FunctionKind::kLibrary}} : stack;
  }

 private:
  const Function& function_of(const std::string& frame) {
    const auto [known, is_new] = functions_.try_emplace(
        frame, Function{frame.substr(1),
                        frame[0] == '+' ? FunctionKind::kFunction : FunctionKind::kLibrary});
    if (!is_new || frame[0] != '@') return known->second;
    const auto colon = frame.find(':');
    std::error_code gone;
    const std::string file = fs::weakly_canonical(frame.substr(colon + 1), gone);
    Function& function = known->second =
        symbols_.try_emplace(file, file)
            .first->second.at(parse_unsigned(frame.substr(1, colon - 1)).value_or(0));
    if (only_passes_on(function.name)) function.kind = FunctionKind::kLibrary;
    return function;
  }

  std::string text_;
  KnownSymbols& symbols_;
  std::map<std::uint64_t, std::string_view> lines_;
  std::map<std::string, Function> functions_;
};

}  // namespace

void preload(process::Command& command, const fs::path& folder, bool wants_marks,
             std::int64_t stride) {
  const auto book = map_book(folder);
  book->wants_marks = wants_marks;
  book->stride = stride;
  write_file(folder / "stacks", "");
  write_file(folder / kLibrary, embedded::heap_library());
  // The loader splits this list at blanks, which its search path may have.
  const bool has_blank = contains(folder.native(), " ");
  process::prepend_to(command, "LD_PRELOAD", has_blank ? fs::path(kLibrary) : folder / kLibrary,
                      ':');
  if (has_blank) process::prepend_to(command, "LD_LIBRARY_PATH", folder, ':');
  command.environment[kFolderVariable] = folder;
  // Python's own switch, with which each object is an allocation.
  command.environment["PYTHONMALLOC"] = "malloc";
  if (stride > 0)
    profiling::load_into_python(command, folder / "python", embedded::python_stacks());
}

std::vector<Account> read_accounts(const fs::path& folder) {
  const auto book = map_book(folder);
  if (book->processes.count > std::ssize(book->processes.items))
    throw RunError("it starts more than {} processes", book->processes.items.size());
  std::vector<Account> accounts = latest_in(book->processes);
  for (auto& account : accounts) account.program.back() = 0;
  return accounts;
}

Trace read_book(const fs::path& folder, KnownSymbols& symbols) {
  const auto book = map_book(folder);
  const auto lines = std::make_shared<StackLines>(folder / "stacks", symbols);
  Trace trace{.marks = latest_in(book->marks),
              .events = latest_in(book->events),
              .stride = book->stride,
              .stack_of = [lines](std::uint32_t number) { return lines->stack_of(number); }};
  trace.first_event = book->events.count - std::ssize(trace.events);
  return trace;
}

}  // namespace benchpair::heap
