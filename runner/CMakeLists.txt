benchpair_layer(checkout checkout USES process suite)
benchpair_layer(sampling sampling USES analysis files)
benchpair_layer(measures measures USES checkout sampling formats)
benchpair_layer(compare compare USES measures report cli)
benchpair_layer(corpus corpus USES compare LIBRARIES tomlplusplus::tomlplusplus)
benchpair_layer(init init USES checkout cli)
benchpair_layer(runner . USES corpus init)
benchpair_program(bench-run runner)

benchpair_embed(benchpair_measures benchpair::embedded pytest_plugin measures/benchpair_pytest.py)
benchpair_embed(benchpair_init benchpair::embedded benchmark_workflow init/benchmark.yml.in)
benchpair_embed(benchpair_init benchpair::embedded publish_workflow init/publish.yml.in)

add_library(benchpair_worker INTERFACE)
add_library(benchpair::worker ALIAS benchpair_worker)
set_target_properties(benchpair_worker PROPERTIES EXPORT_NAME worker)
target_compile_features(benchpair_worker INTERFACE cxx_std_17)
target_include_directories(benchpair_worker INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/workers/cpp>" "$<INSTALL_INTERFACE:include>")
