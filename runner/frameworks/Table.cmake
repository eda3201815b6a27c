# Makes the table of frameworks from the files NAME_driver.cpp, and compiles scripts/ in.
file(GLOB drivers CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_LIST_DIR}" "${CMAKE_CURRENT_LIST_DIR}/*_driver.cpp")
list(TRANSFORM drivers REPLACE "_driver.cpp" "_framework()")
list(JOIN drivers ", " drivers)

file(GLOB scripts CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/scripts/*.py" "${CMAKE_CURRENT_LIST_DIR}/scripts/*.mjs")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
set(texts "")
foreach(script ${scripts})
  file(READ "${script}" text)
  cmake_path(GET script FILENAME name)
  string(APPEND texts "{\"${name}\", R\"embedded(${text})embedded\"},")
endforeach()

file(CONFIGURE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/embedded/frameworks.cpp" @ONLY CONTENT [[
#include "runner/frameworks/framework.hpp"
namespace benchpair::frameworks {
Framework @drivers@; // NOLINT(readability-redundant-declaration)
std::span<const Framework> all_frameworks() {
  static const std::array all{@drivers@};
  return all;
}
}
]])
file(CONFIGURE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/embedded/scripts.cpp" @ONLY CONTENT [[
#include <string_view>
#include <vector>
namespace benchpair::frameworks {
std::vector<std::pair<std::string_view, std::string_view>> plugin_scripts() { return {@texts@}; }
}
]])
target_sources(benchpair_frameworks PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded/frameworks.cpp"
                                            "${CMAKE_CURRENT_BINARY_DIR}/embedded/scripts.cpp")
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/embedded/scripts.cpp" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
