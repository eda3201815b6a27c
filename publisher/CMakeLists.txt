find_package(CURL 7.83 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)

benchpair_layer(publisher . USES cli report suite process LIBRARIES CURL::libcurl PkgConfig::libzip)
file(GLOB github_sources CONFIGURE_DEPENDS github/*.cpp)
target_sources(benchpair_publisher PRIVATE ${github_sources})
benchpair_program(bench-publish publisher)
