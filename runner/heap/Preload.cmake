# The libraries that are loaded into a user's program are compiled into bench-run, as `embedded::<name>()`,
# so no package can lack them. They link the stub of libdl alone: that has `dlsym` before glibc 2.34, and
# gives no symbol a version.
function(benchpair_guest name source)
  add_library(${name} MODULE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/preload/${source}")
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_compile_options(${name} PRIVATE -O2 -g0 -Wall -Wextra -Wconversion -Wno-missing-field-initializers
    -fno-builtin -fno-exceptions -fno-stack-protector -U_FORTIFY_SOURCE -U_GLIBCXX_ASSERTIONS
    $<$<BOOL:${BENCHPAIR_WERROR}>:-Werror>)
  target_link_options(${name} PRIVATE -nostdlib -s)
  target_link_libraries(${name} PRIVATE -Wl,--no-as-needed -l:libdl.so.2 gcc)

  set(embedded "${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.cpp")
  set(library "${CMAKE_CURRENT_BINARY_DIR}/lib${name}.so")
  file(CONFIGURE OUTPUT "${embedded}" @ONLY CONTENT [=[
#include <string_view>
asm(".pushsection .rodata\n@name@_begin: .incbin \"@library@\"\n@name@_end: .popsection");
extern "C" [[gnu::visibility("hidden")]] const char @name@_begin[], @name@_end[];
namespace benchpair::embedded {
std::string_view @name@() { return {@name@_begin, @name@_end}; }
}
]=])
  target_sources(benchpair_heap PRIVATE "${embedded}")
  set_source_files_properties("${embedded}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_OPTIONS -fno-sanitize=all OBJECT_DEPENDS "${library}")
  add_dependencies(benchpair_heap ${name})
endfunction()

benchpair_guest(heap_library preload.cpp)
benchpair_guest(jvm_agent jvm_agent.cpp)
