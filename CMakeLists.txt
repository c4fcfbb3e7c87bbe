cmake_minimum_required(VERSION 3.21)
project(mlcc VERSION 0.2.0 LANGUAGES C
  DESCRIPTION "compiler wrapper that picks optimisations for each function")

option(MLCC_LEAN "Build for GCC only, and without mlcc-retrain, XGBoost and the tests" OFF)
option(MLCC_WERROR "Treat compiler warnings as errors" OFF)
option(MLCC_PLUGIN "Build the plugins for the compilers whose headers are installed" ON)
option(MLCC_TESTS "Build the programs that the tests and benchmarks use" ON)
option(MLCC_SANITIZE "Build the programs with ASan and UBSan, and the fuzzers; needs Clang" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/dependencies.cmake)
include(cmake/grammar.cmake)

include_directories(${PROJECT_SOURCE_DIR})
add_compile_options(-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)
add_compile_options(-Wall -Wextra $<$<BOOL:${MLCC_WERROR}>:-Werror>)
# Fused multiply-adds would make a model's bytes, and so its decisions, depend on the machine.
add_compile_options("$<$<COMPILE_LANGUAGE:C>:-Wshadow;-Wconversion;-ffp-contract=off;-fno-math-errno>")
add_compile_definitions($<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE> MLCC_VERSION="${PROJECT_VERSION}")

# A library of all the C files in the given folders, and in those below them.
function(mlcc_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;EXCEPT;USES")
  list(TRANSFORM arg_FOLDERS APPEND /*.c)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${arg_FOLDERS})
  list(FILTER sources EXCLUDE REGEX "/main\\.c$")
  foreach(folder IN LISTS arg_EXCEPT)
    list(FILTER sources EXCLUDE REGEX "^${folder}/")
  endforeach()
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${arg_USES})
endfunction()

# The build folder has the shape of an installation, so the programs run from either.
function(mlcc_program name folder source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  install(TARGETS ${name} DESTINATION ${folder})
endfunction()

# Copies a file to `destination`, under both the build folder and the installation prefix.
function(mlcc_data source destination)
  configure_file(${source} ${PROJECT_BINARY_DIR}/${destination} COPYONLY)
  cmake_path(GET destination PARENT_PATH folder)
  install(FILES ${PROJECT_BINARY_DIR}/${destination} DESTINATION ${folder})
endfunction()

mlcc_library(base FOLDERS base USES dependency::xxhash)
if(MLCC_SANITIZE)
  # Through base they reach every program, and nothing that a compiler or a workload loads.
  # An empty array is a null pointer here, and pointer-overflow objects to adding 0 to one.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize=pointer-overflow
    -fno-sanitize-recover=all)
  target_compile_options(base PUBLIC ${sanitizers} -O1 -gline-tables-only)
  target_link_options(base PUBLIC ${sanitizers})
endif()
mlcc_library(extract FOLDERS extract
  USES base grammar::c grammar::cpp dependency::tree-sitter dependency::capstone dependency::elf
    dependency::iberty)
# Only an unoptimised build needs libm. With libc in front, it is not loaded for what both have.
mlcc_library(predict FOLDERS predict USES base extract c m)
mlcc_library(cache FOLDERS cache EXCEPT cache/bundles USES base extract predict dependency::lmdb)
mlcc_library(ccwrap FOLDERS ccwrap USES extract predict cache)
mlcc_library(bundles FOLDERS cache/bundles USES cache predict dependency::z)
mlcc_library(measure FOLDERS measure USES extract predict cache dependency::pcre2-8 m)
# These two parts of train/ need no XGBoost, and the subcommands use them in a lean build too.
mlcc_library(neat FOLDERS train/neat USES predict m)
mlcc_library(registry FOLDERS train/registry USES predict cache)
mlcc_library(profile FOLDERS profile USES measure dependency::dw)
mlcc_library(tune FOLDERS tune USES measure profile neat)
mlcc_library(cli FOLDERS cli EXCEPT cli/retrain USES tune bundles registry dependency::jansson)

mlcc_program(mlcc bin ccwrap/main.c ccwrap)
mlcc_program(mlcc-tool libexec/mlcc cli/main.c cli)
# Relocating Capstone's tables would cost every call of a position-independent wrapper a millisecond.
target_link_options(mlcc PRIVATE -no-pie LINKER:--as-needed)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(wrapper_links mlc++ mlcc-gcc mlcc-g++ mlcc-clang mlcc-clang++)
foreach(name IN LISTS wrapper_links)
  file(CREATE_LINK mlcc ${PROJECT_BINARY_DIR}/bin/${name} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/bin/${name} DESTINATION bin)
endforeach()

mlcc_data(predict/model/bundled.model share/mlcc/bundled.model)

if(NOT MLCC_LEAN)
  include(cmake/trainer.cmake)
endif()
add_subdirectory(integration)
add_subdirectory(plugins)
include(cmake/manual.cmake)
include(cmake/package.cmake)
if(MLCC_TESTS AND NOT MLCC_LEAN)
  add_subdirectory(tests)
endif()
