cmake_minimum_required(VERSION 3.22)
project(benchpair VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Tells whether a pull request made a program slower")

option(BENCHPAIR_TESTS "Build the tests and benchmarks" OFF)
option(BENCHPAIR_WERROR "Treat warnings as errors" OFF)
option(BENCHPAIR_PORTABLE "Link bench-run and bench-analyze statically, for scripts/release.sh" OFF)
set(BENCHPAIR_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile each layer as one file, which is several times faster")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

include(cmake/Libraries.cmake)

add_library(benchpair_options INTERFACE)
target_include_directories(benchpair_options INTERFACE "${PROJECT_SOURCE_DIR}")
# Designated initializers leave members to their defaults on purpose. Without contraction, the
# same artifact gives the same numbers on processors with and without fused multiply-add.
target_compile_options(benchpair_options INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-missing-field-initializers -ffp-contract=off
  $<$<BOOL:${BENCHPAIR_WERROR}>:-Werror>)
# GCC 12 reports overlaps that cannot happen in std::string's operator+ (GCC bug 105329).
target_compile_options(benchpair_options INTERFACE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
if(BENCHPAIR_SANITIZE)
  target_compile_definitions(benchpair_options INTERFACE _GLIBCXX_ASSERTIONS)
  target_compile_options(benchpair_options INTERFACE
    -fsanitize=${BENCHPAIR_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  # RapidJSON 1.1 adds to a null pointer to ask whether its empty stack has room.
  target_compile_options(benchpair_options INTERFACE
    $<$<AND:$<CXX_COMPILER_ID:Clang>,$<STREQUAL:$<TARGET_PROPERTY:NAME>,benchpair_json>>:-fno-sanitize=pointer-overflow>)
  target_link_options(benchpair_options INTERFACE -fsanitize=${BENCHPAIR_SANITIZE})
endif()

# A static library of the sources in `folder`. It sees only the layers that it names.
function(benchpair_layer name folder)
  cmake_parse_arguments(arg "" "" "USES;LIBRARIES" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  list(TRANSFORM arg_USES PREPEND benchpair_)
  add_library(benchpair_${name} STATIC ${sources})
  target_link_libraries(benchpair_${name} PUBLIC benchpair_options ${fmt_library} ${arg_USES}
                        PRIVATE ${arg_LIBRARIES})
endfunction()

# Further arguments are for the linker, in a portable build.
function(benchpair_program name layer)
  add_executable(${name} main.cpp)
  target_link_libraries(${name} PRIVATE benchpair_${layer})
  if(BENCHPAIR_PORTABLE)
    target_compile_definitions(${name} PRIVATE BENCHPAIR_PORTABLE)
    target_link_options(${name} PRIVATE -s ${ARGN})
    if("-static" IN_LIST ARGN)
      set_target_properties(${name} PROPERTIES LINK_SEARCH_START_STATIC ON LINK_SEARCH_END_STATIC ON)
    endif()
  endif()
endfunction()

include(cmake/Embed.cmake)
add_subdirectory(schemas)
add_subdirectory(common)
add_subdirectory(runner)
add_subdirectory(analyzer)
add_subdirectory(publisher)
add_subdirectory(packaging)

if(BENCHPAIR_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
