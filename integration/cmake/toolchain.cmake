# Builds a CMake project through mlcc:
#
#   cmake -B build --toolchain PREFIX/share/mlcc/toolchain.cmake -DCMAKE_BUILD_TYPE=Release
#
# The real compiler stays CMAKE_<LANG>_COMPILER, because CMake finds tools such as gcc-ar by its name
# and folder. To use a toolchain file of your own as well, name it in MLCC_CHAIN_TOOLCHAIN_FILE.

set(MLCC_CHAIN_TOOLCHAIN_FILE "${MLCC_CHAIN_TOOLCHAIN_FILE}" CACHE FILEPATH
  "A toolchain file to read before mlcc's")
if(MLCC_CHAIN_TOOLCHAIN_FILE)
  if(NOT EXISTS "${MLCC_CHAIN_TOOLCHAIN_FILE}")
    message(FATAL_ERROR "MLCC_CHAIN_TOOLCHAIN_FILE: there is no '${MLCC_CHAIN_TOOLCHAIN_FILE}'")
  endif()
  include("${MLCC_CHAIN_TOOLCHAIN_FILE}")
endif()
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES MLCC_CHAIN_TOOLCHAIN_FILE)

get_filename_component(MLCC_EXECUTABLE "${CMAKE_CURRENT_LIST_DIR}/../../bin/mlcc" ABSOLUTE)

# mlcc goes in front of any other launcher, so that a compiler cache sees its decisions. CMake reads
# this file several times.
foreach(mlcc_launcher IN ITEMS CMAKE_C_COMPILER_LAUNCHER CMAKE_CXX_COMPILER_LAUNCHER
    CMAKE_C_LINKER_LAUNCHER CMAKE_CXX_LINKER_LAUNCHER)
  if(NOT DEFINED ${mlcc_launcher})
    set(${mlcc_launcher} $ENV{${mlcc_launcher}})
  endif()
  list(FIND ${mlcc_launcher} "${MLCC_EXECUTABLE}" mlcc_position)
  if(mlcc_position EQUAL -1)
    set(${mlcc_launcher} "${MLCC_EXECUTABLE}" ${${mlcc_launcher}})
  endif()
endforeach()
unset(mlcc_position)
