find_package(CURL 7.68 REQUIRED)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)

benchpair_layer(publisher . USES cli analysis report suite git LIBRARIES CURL::libcurl PkgConfig::libzip)
file(GLOB forge_sources CONFIGURE_DEPENDS forges/*.cpp github/*.cpp)
target_sources(benchpair_publisher PRIVATE ${forge_sources})
benchpair_program(bench-publish publisher)
