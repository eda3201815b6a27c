// Allocates EXTRA times in the way that its argument names.
#include <malloc.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <string_view>
#include <thread>

void* volatile kept;

void allocate() {
  for (int i = std::atoi(std::getenv("EXTRA")); i > 0; --i) {
    kept = std::malloc(10);
    std::memset(kept, 1, malloc_usable_size(kept));
    std::free(kept);
  }
}

void in_every_form() {
  struct alignas(64) Line {
    char bytes[64];
  };
  for (int i = std::atoi(std::getenv("EXTRA")); i > 0; --i) {
    void* block = nullptr;
    if (posix_memalign(&block, 32, 1) != 0) std::abort();
    std::free(kept = block);
    std::free(kept = std::realloc(kept = std::calloc(2, 1), 4));
    std::free(kept = std::aligned_alloc(8, 8));
    std::free(kept = memalign(16, 16));
    delete[] static_cast<char*>(kept = new char[32]);
    delete static_cast<Line*>(kept = new Line);
  }
}

int main(int /*count*/, char** words) {
  const std::string_view way = words[1];
  if (way == "forms") in_every_form();
  if (way == "threads") {
    std::thread other(allocate);
    allocate();
    other.join();
  }
  if (way == "fork") {
    const pid_t child = fork();
    allocate();
    if (child == 0) _exit(0);
    wait(nullptr);
  }
  if (way == "exec" || way == "plain" || way == "crash") allocate();
  if (way == "exec") execl(words[0], words[0], "plain", nullptr);
  if (way == "crash" && std::getenv("BENCHPAIR_HEAP") != nullptr) std::abort();
  if (way == "arena")
    kept = mmap(nullptr, 1 << 22, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}
