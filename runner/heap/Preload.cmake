# The preloaded library is compiled into bench-run, so no package can lack it. It links the stub of
# libdl alone: that has `dlsym` before glibc 2.34, and gives no symbol a version.
add_library(benchpair-heap MODULE "${CMAKE_CURRENT_LIST_DIR}/preload/preload.cpp")
target_include_directories(benchpair-heap PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_options(benchpair-heap PRIVATE -O2 -g0 -Wall -Wextra -Wconversion -Wno-missing-field-initializers
  -fno-builtin -fno-exceptions -fno-stack-protector -U_FORTIFY_SOURCE -U_GLIBCXX_ASSERTIONS
  $<$<BOOL:${BENCHPAIR_WERROR}>:-Werror>)
target_link_options(benchpair-heap PRIVATE -nostdlib -s)
target_link_libraries(benchpair-heap PRIVATE -Wl,--no-as-needed -l:libdl.so.2 gcc)

set(embedded "${CMAKE_CURRENT_BINARY_DIR}/embedded/heap_library.cpp")
file(GENERATE OUTPUT "${embedded}" CONTENT [[
#include <string_view>
asm(".pushsection .rodata\nheap_library_begin: .incbin \"$<TARGET_FILE:benchpair-heap>\"\nheap_library_end: .popsection");
extern "C" [[gnu::visibility("hidden")] ] const char heap_library_begin[], heap_library_end[];
namespace benchpair::embedded {
std::string_view heap_library() { return {heap_library_begin, heap_library_end}; }
}
]])
target_sources(benchpair_heap PRIVATE "${embedded}")
set_source_files_properties("${embedded}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -fno-sanitize=all
  OBJECT_DEPENDS "${CMAKE_CURRENT_BINARY_DIR}/libbenchpair-heap.so")
add_dependencies(benchpair_heap benchpair-heap)
