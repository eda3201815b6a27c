# Compiles a text file into `target`, as `std::string_view <namespace>::<function>()`.
function(benchpair_embed target namespace function file)
  set(source "${CMAKE_CURRENT_SOURCE_DIR}/${file}")
  set(generated "${CMAKE_CURRENT_BINARY_DIR}/embedded/${function}.cpp")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}")
  file(READ "${source}" text)
  file(CONFIGURE OUTPUT "${generated}" @ONLY CONTENT [[
#include <string_view>
namespace @namespace@ {
std::string_view @function@() { return R"embedded(@text@)embedded"; }
}
]])
  target_sources(${target} PRIVATE "${generated}")
endfunction()
