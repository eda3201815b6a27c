benchpair_layer(support support LIBRARIES spdlog::spdlog)
benchpair_layer(stats stats LIBRARIES Eigen3::Eigen Boost::headers)
benchpair_layer(files files USES support LIBRARIES OpenSSL::Crypto ZLIB::ZLIB)
benchpair_layer(json json USES support)
benchpair_layer(cli cli USES files LIBRARIES cxxopts::cxxopts)
benchpair_layer(artifact artifact USES json schemas)
benchpair_layer(formats formats USES artifact files stats)
benchpair_layer(analysis analysis USES artifact stats)
benchpair_layer(report report USES analysis)
benchpair_layer(suite suite USES artifact files LIBRARIES tomlplusplus::tomlplusplus)
benchpair_layer(process process USES files)

# Unoptimised, Eigen is a hundred times slower.
target_compile_options(benchpair_stats PRIVATE -O2)
target_compile_definitions(benchpair_cli PRIVATE BENCHPAIR_VERSION="${PROJECT_VERSION}")
# RapidJSON 1.1 adds to a null pointer to ask whether its empty stack has room.
target_compile_options(benchpair_json PRIVATE $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=pointer-overflow>)
