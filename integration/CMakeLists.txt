foreach(name IN ITEMS intercept timer memory_counter)
  add_library(${name} MODULE ${name}/${name}.c)
  set_target_properties(${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/mlcc)
  install(TARGETS ${name} DESTINATION lib/mlcc)
endforeach()
target_sources(intercept PRIVATE intercept/environment.c)
target_link_libraries(intercept PRIVATE ${CMAKE_DL_LIBS})
target_link_libraries(timer PRIVATE rt)

foreach(family IN ITEMS gcc clang)
  add_library(profile_${family} STATIC profile_runtime/runtime.c profile_runtime/library_exit.c)
  set_target_properties(profile_${family} PROPERTIES POSITION_INDEPENDENT_CODE ON
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/mlcc)
  install(TARGETS profile_${family} DESTINATION lib/mlcc)
endforeach()
target_compile_definitions(profile_clang PRIVATE FOR_CLANG)

# A link takes each of these objects by itself. They have the hardening that a program may have.
include(CheckCCompilerFlag)
check_c_compiler_flag(-fcf-protection MLCC_HAS_CF_PROTECTION)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/mlcc/memory)
foreach(name IN ITEMS aligned_blocks huge_data huge_glibc huge_jemalloc huge_mappings huge_mimalloc operator_new)
  add_library(${name} OBJECT memory_runtime/${name}.c)
  target_compile_options(${name} PRIVATE -O2 -g0 -fPIE -fexceptions -fno-builtin -fno-lto
    $<$<BOOL:${MLCC_HAS_CF_PROTECTION}>:-fcf-protection>)
  set(object ${PROJECT_BINARY_DIR}/lib/mlcc/memory/${name}.o)
  add_custom_command(OUTPUT ${object} COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_OBJECTS:${name}> ${object}
    DEPENDS ${name} $<TARGET_OBJECTS:${name}>)
  list(APPEND memory_objects ${object})
endforeach()
add_custom_target(memory_runtime ALL DEPENDS ${memory_objects})
install(FILES ${memory_objects} DESTINATION lib/mlcc/memory)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(mlcc-config-version.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
mlcc_data(${CMAKE_CURRENT_BINARY_DIR}/mlcc-config-version.cmake
  share/cmake/mlcc/mlcc-config-version.cmake)
mlcc_data(cmake/mlcc-config.cmake share/cmake/mlcc/mlcc-config.cmake)
mlcc_data(cmake/toolchain.cmake share/mlcc/toolchain.cmake)
