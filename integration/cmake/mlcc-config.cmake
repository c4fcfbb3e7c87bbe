# find_package(mlcc) gives the executable mlcc::mlcc, and these functions.
#
#   mlcc_enable(TARGET...)
#     Compiles and links the targets through mlcc, and rebuilds them after a new plan or model.
#     Call it in the folder that defines them, once they have their sources.
#
#   mlcc_add_tune([NAME tune] RUN COMMAND... [BUDGET 5m] [WORKING_DIRECTORY FOLDER] [OPTIONS ...])
#     Adds a target that tunes the build. COMMAND may start with the name of an executable target,
#     and runs in the current build folder by default. OPTIONS go to `mlcc tune`.

if(CMAKE_VERSION VERSION_LESS 3.21)
  set(mlcc_FOUND FALSE)
  set(mlcc_NOT_FOUND_MESSAGE "mlcc needs CMake 3.21, for linker launchers")
  return()
endif()
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

get_filename_component(MLCC_EXECUTABLE "${CMAKE_CURRENT_LIST_DIR}/../../../bin/mlcc" ABSOLUTE)
if(NOT TARGET mlcc::mlcc)
  add_executable(mlcc::mlcc IMPORTED)
  set_target_properties(mlcc::mlcc PROPERTIES IMPORTED_LOCATION "${MLCC_EXECUTABLE}")
endif()

function(mlcc_enable)
  get_target_property(mlcc mlcc::mlcc IMPORTED_LOCATION)
  set(stamp "${PROJECT_BINARY_DIR}/mlcc.stamp")
  set(stamper mlcc_stamp_${PROJECT_NAME})
  if(NOT TARGET ${stamper})
    add_custom_target(${stamper} COMMAND "${mlcc}" stamp --sources "${PROJECT_SOURCE_DIR}" "${stamp}"
      BYPRODUCTS "${stamp}" COMMENT "Checking mlcc's plan and model" VERBATIM)
  endif()
  foreach(target IN LISTS ARGV)
    if(NOT TARGET ${target})
      message(FATAL_ERROR "mlcc_enable: there is no target '${target}'")
    endif()
    # In front of any other launcher, so that a compiler cache sees the decisions.
    foreach(property IN ITEMS C_COMPILER CXX_COMPILER C_LINKER CXX_LINKER)
      get_property(launcher TARGET ${target} PROPERTY ${property}_LAUNCHER)
      list(FILTER launcher EXCLUDE REGEX "(^|/)mlcc$")
      set_property(TARGET ${target} PROPERTY ${property}_LAUNCHER "${mlcc}" ${launcher})
    endforeach()
    add_dependencies(${target} ${stamper})
    get_property(sources TARGET ${target} PROPERTY SOURCES)
    list(FILTER sources EXCLUDE REGEX "\\$<")
    set_property(SOURCE ${sources} APPEND PROPERTY OBJECT_DEPENDS "${stamp}")
  endforeach()
endfunction()

function(_mlcc_shell_command variable)
  list(TRANSFORM ARGN REPLACE "'" "'\\\\''")
  list(JOIN ARGN "' '" words)
  set(${variable} "'${words}'" PARENT_SCOPE)
endfunction()

function(mlcc_add_tune)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;BUDGET;WORKING_DIRECTORY" "RUN;OPTIONS")
  if(NOT arg_RUN OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "mlcc_add_tune takes: [NAME tune] RUN COMMAND... [BUDGET 5m] "
      "[WORKING_DIRECTORY FOLDER] [OPTIONS ...]")
  endif()
  if(NOT arg_NAME)
    set(arg_NAME tune)
  endif()
  if(arg_BUDGET)
    list(APPEND arg_OPTIONS --budget ${arg_BUDGET})
  endif()
  list(POP_FRONT arg_RUN program)
  if(TARGET "${program}")
    set(program "$<TARGET_FILE:${program}>")
  endif()
  get_filename_component(folder "${arg_WORKING_DIRECTORY}" ABSOLUTE
    BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  _mlcc_shell_command(enter cd "${folder}")
  _mlcc_shell_command(run "${program}" ${arg_RUN})
  _mlcc_shell_command(build "${CMAKE_COMMAND}" --build . --config "$<CONFIG>" --parallel ${cores})
  add_custom_target(${arg_NAME}
    COMMAND "${CMAKE_COMMAND}" -E env --unset=MAKEFLAGS --unset=MAKELEVEL "$<TARGET_FILE:mlcc::mlcc>"
      tune --build "${build}" --run "${enter} && ${run}" ${arg_OPTIONS}
    WORKING_DIRECTORY "${CMAKE_BINARY_DIR}" USES_TERMINAL VERBATIM)
endfunction()

cmake_policy(POP)
