foreach(name IN ITEMS intercept timer)
  add_library(${name} MODULE ${name}/${name}.c)
  set_target_properties(${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/mlcc)
  install(TARGETS ${name} DESTINATION lib/mlcc)
endforeach()
target_sources(intercept PRIVATE intercept/environment.c)
target_link_libraries(intercept PRIVATE ${CMAKE_DL_LIBS})
target_link_libraries(timer PRIVATE rt)

foreach(family IN ITEMS gcc clang)
  add_library(profile_${family} STATIC profile_runtime/runtime.c)
  set_target_properties(profile_${family} PROPERTIES POSITION_INDEPENDENT_CODE ON
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/mlcc)
  install(TARGETS profile_${family} DESTINATION lib/mlcc)
endforeach()
target_compile_definitions(profile_clang PRIVATE FOR_CLANG)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(mlcc-config-version.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
mlcc_data(${CMAKE_CURRENT_BINARY_DIR}/mlcc-config-version.cmake
  share/cmake/mlcc/mlcc-config-version.cmake)
mlcc_data(cmake/mlcc-config.cmake share/cmake/mlcc/mlcc-config.cmake)
mlcc_data(cmake/toolchain.cmake share/mlcc/toolchain.cmake)
