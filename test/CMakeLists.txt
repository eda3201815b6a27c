find_package(GTest REQUIRED)
include(GoogleTest)

# Without the sanitizers, whose start-up would drown the costs that it stands for.
add_executable(workload programs/workload.cpp)
target_compile_options(workload PRIVATE -O2 -Wall -Wextra $<$<BOOL:${BENCHPAIR_WERROR}>:-Werror>)
target_link_options(workload PRIVATE -static)

add_library(container SHARED programs/container.cpp)
target_compile_options(container PRIVATE -O2 -U_FORTIFY_SOURCE -Wall -Wextra)
set_target_properties(container PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

add_executable(cpp-worker programs/worker.cpp)
target_compile_options(cpp-worker PRIVATE -O2)
target_link_libraries(cpp-worker PRIVATE benchpair::worker benchpair_options)

find_package(benchmark REQUIRED)
add_executable(google-benchmarks programs/google_benchmarks.cpp)
target_compile_options(google-benchmarks PRIVATE -O2)
target_link_libraries(google-benchmarks PRIVATE benchmark::benchmark_main)

add_executable(kernels programs/kernels/kernels.cpp)
target_compile_options(kernels PRIVATE -O2)
target_link_libraries(kernels PRIVATE benchmark::benchmark)

add_executable(max-t-benchmark programs/max_t_benchmark.cpp)
target_link_libraries(max-t-benchmark PRIVATE benchpair_stats)

# scripts/fuzz.sh links these with libFuzzer. Here they only have to compile.
add_library(fuzz_targets OBJECT fuzz/artifact.cpp fuzz/markdown.cpp)
set_target_properties(fuzz_targets PROPERTIES UNITY_BUILD OFF)
target_link_libraries(fuzz_targets PRIVATE benchpair_analysis benchpair_report)
if(BENCHPAIR_SANITIZE MATCHES fuzzer)
  foreach(name artifact markdown)
    add_executable(fuzz-${name} fuzz/${name}.cpp)
    target_link_libraries(fuzz-${name} PRIVATE benchpair_analysis benchpair_report)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit-tests ${unit_sources})
set_target_properties(unit-tests PROPERTIES UNITY_BUILD_BATCH_SIZE 6)
target_compile_options(unit-tests PRIVATE -O0)
target_compile_definitions(unit-tests PRIVATE BENCHPAIR_SOURCE="${PROJECT_SOURCE_DIR}"
                           BENCHPAIR_WORKLOAD="$<TARGET_FILE:workload>")
add_dependencies(unit-tests workload)
target_link_libraries(unit-tests PRIVATE benchpair_runner benchpair_analyzer GTest::gmock GTest::gtest_main)
gtest_discover_tests(unit-tests DISCOVERY_MODE PRE_TEST)

# Debian's, which has Debian's pytest.
find_program(BENCHPAIR_PYTHON python3 HINTS /usr/bin REQUIRED)
set(pytest "${BENCHPAIR_PYTHON}" -B -m pytest -q -rs -p no:cacheprovider -p no:benchmark --durations=20)
set(parallel "${CMAKE_CURRENT_SOURCE_DIR}/end_to_end/test_parallel.py")
# These measure nothing, and mostly wait for a forge.
set(waiting "${CMAKE_CURRENT_SOURCE_DIR}/end_to_end/test_github.py"
            "${CMAKE_CURRENT_SOURCE_DIR}/end_to_end/test_github_status.py")
list(TRANSFORM waiting PREPEND --ignore= OUTPUT_VARIABLE not_waiting)
add_test(NAME EndToEnd.OnOneCpuEach COMMAND ${pytest} --numprocesses=logical "--ignore=${parallel}" ${not_waiting}
                                            "${CMAKE_CURRENT_SOURCE_DIR}/end_to_end")
add_test(NAME EndToEnd.OnAllCpus COMMAND ${pytest} "${parallel}")
add_test(NAME EndToEnd.BesideUnitTests COMMAND ${pytest} --numprocesses=3 ${waiting})
set_tests_properties(EndToEnd.OnOneCpuEach EndToEnd.OnAllCpus PROPERTIES RUN_SERIAL ON)
set_tests_properties(EndToEnd.BesideUnitTests PROPERTIES COST 1)
set_tests_properties(EndToEnd.OnOneCpuEach EndToEnd.OnAllCpus EndToEnd.BesideUnitTests PROPERTIES TIMEOUT 2700
                     ENVIRONMENT "BENCHPAIR_BUILD=${PROJECT_BINARY_DIR}")
