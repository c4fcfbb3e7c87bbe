# Each file in unit/ is a program that prints TAP.
file(GLOB sources CONFIGURE_DEPENDS unit/*.c)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(test_${name} ${source})
  target_link_libraries(test_${name} PRIVATE trainer)
  set_target_properties(test_${name} PROPERTIES
    OUTPUT_NAME ${name}.t RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/unit)
endforeach()

# Each file in fuzz/ is a libFuzzer target. Any build compiles them, so that they are linted.
file(GLOB sources CONFIGURE_DEPENDS fuzz/*.c)
if(MLCC_SANITIZE)
  # The parsers again, with the coverage counters that would slow the other programs down.
  file(GLOB_RECURSE parsers CONFIGURE_DEPENDS ../base/*.c ../predict/*.c)
  add_library(parsers OBJECT ${parsers} ../cache/feedback/record.c ../cache/feedback/record_fields.c
    ../cache/feedback/record_stream.c ../cache/feedback/function_record.c ../cache/bundles/record_file.c
    ../cache/bundles/validate.c)
  target_link_libraries(parsers PUBLIC trainer)
  target_compile_options(parsers PUBLIC -fsanitize=fuzzer-no-link)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(fuzz_${name} ${source})
    target_link_libraries(fuzz_${name} PRIVATE parsers)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer LINKER:--as-needed)
    set_target_properties(fuzz_${name} PROPERTIES
      OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz)
  endforeach()
else()
  add_library(fuzz_targets OBJECT ${sources})
  target_link_libraries(fuzz_targets PRIVATE trainer)
endif()

# Each file in helpers/ is a program that the shell tests call.
file(GLOB sources CONFIGURE_DEPENDS helpers/*.c)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  if(NOT name STREQUAL deny)
    target_link_libraries(${name} PRIVATE trainer)
  endif()
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/helpers)
endforeach()

# An installation whose tunes run in simulated time; see fake/simulation.h. The fake executor comes
# first in the link, so the linker does not take the real one from its library.
set(fake ${PROJECT_BINARY_DIR}/fake)
add_executable(fake_tool fake/executor.c ../cli/main.c)
target_link_libraries(fake_tool PRIVATE cli)
set_target_properties(fake_tool PROPERTIES OUTPUT_NAME mlcc-tool)
add_executable(simulator fake/simulator.c)
target_link_libraries(simulator PRIVATE extract)
target_link_options(simulator PRIVATE -no-pie)
set_target_properties(fake_tool simulator PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${fake}/libexec/mlcc)
# The programs find their installation from their own real paths, so they are copied and not linked.
file(MAKE_DIRECTORY ${fake}/bin)
add_custom_target(fake_programs ALL
  COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:mlcc> $<TARGET_FILE:mlcc-retrain> ${fake}/bin
  DEPENDS mlcc mlcc-retrain)
file(CREATE_LINK mlcc ${fake}/bin/mlc++ SYMBOLIC)
file(CREATE_LINK ../lib ${fake}/lib SYMBOLIC)
file(CREATE_LINK ../share ${fake}/share SYMBOLIC)

# The benchmarks are not run with sanitizers.
if(MLCC_SANITIZE)
  return()
endif()
foreach(name in_turn latency)
  add_executable(${name} bench/${name}.c)
  target_link_libraries(${name} PRIVATE base)
endforeach()
add_executable(memcached_load bench/memcached_load.c)
add_executable(toy_server bench/toy_server.c)
add_executable(stand-in bench/stand_in.c)
set_target_properties(stand-in PROPERTIES OUTPUT_NAME gcc)
foreach(name fill_cache fill_feedback own_cost predicting rename)
  add_executable(${name} bench/${name}.c)
  target_link_libraries(${name} PRIVATE trainer)
endforeach()
set_target_properties(in_turn latency memcached_load toy_server stand-in fill_cache fill_feedback own_cost predicting rename
  PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
