# Each file in unit/ is a program that prints TAP.
file(GLOB sources CONFIGURE_DEPENDS unit/*.c)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(test_${name} ${source})
  target_link_libraries(test_${name} PRIVATE learn)
  set_target_properties(test_${name} PROPERTIES
    OUTPUT_NAME ${name}.t RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/unit)
endforeach()

add_executable(deny deny.c)
foreach(name feedback policy_record)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE learn)
endforeach()
set_target_properties(deny feedback policy_record
  PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/helpers)

add_executable(latency bench/latency.c)
target_link_libraries(latency PRIVATE base)
add_executable(stand-in bench/stand_in.c)
set_target_properties(stand-in PROPERTIES OUTPUT_NAME gcc)
foreach(name predicting rename)
  add_executable(${name} bench/${name}.c)
  target_link_libraries(${name} PRIVATE learn)
endforeach()
set_target_properties(latency stand-in predicting rename
  PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
