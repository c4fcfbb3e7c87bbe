# A plugin works with only one exact compiler, so its folder is named after that compiler. Without a
# plugin, mlcc makes one decision for each file.
# The sources are installed too, for `mlcc doctor --build-plugin`.

# The C parts, as one object: every plugin then names functions with the wrapper's own demangler.
set(shared_modules choices network option_table pass_sequencer passes policy)
list(TRANSFORM shared_modules PREPEND predict/options/)
list(APPEND shared_modules predict/profile_format/gcda_writer predict/profile_format/profile_line)
set(shared_sources extract/names ${shared_modules})
list(TRANSFORM shared_sources PREPEND ${PROJECT_SOURCE_DIR}/)
list(TRANSFORM shared_sources APPEND .c)
file(GLOB_RECURSE common_sources CONFIGURE_DEPENDS common/*.c)
add_library(plugin_parts OBJECT ${shared_sources} ${common_sources})
set_target_properties(plugin_parts PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(plugin_parts PRIVATE dependency::iberty)
set(support ${PROJECT_BINARY_DIR}/lib/mlcc/support.o)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/mlcc)
add_custom_command(OUTPUT ${support}
  COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -o ${support} $<TARGET_OBJECTS:plugin_parts>
    ${MLCC_iberty_LIBRARY}
  DEPENDS plugin_parts $<TARGET_OBJECTS:plugin_parts> COMMAND_EXPAND_LISTS)
add_custom_target(plugin_support ALL DEPENDS ${support})
install(FILES ${support} DESTINATION lib/mlcc)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} *.h *.map *.cc)
list(TRANSFORM shared_modules APPEND .h OUTPUT_VARIABLE shared_headers)
foreach(file IN LISTS sources shared_headers ITEMS base/compiler/family.h extract/schema.h
    predict/options/option_table.def predict/protocol/plugin_protocol.h
    predict/rules/rounding.h)
  mlcc_data(${PROJECT_SOURCE_DIR}/${file} share/mlcc/plugin/${file})
endforeach()

# The file that the doctor compiles. It names each source, because the folder may also hold those
# of an earlier installation.
foreach(family gcc llvm)
  set(includes ${sources})
  list(FILTER includes INCLUDE REGEX "/${family}/.*\\.cc$")
  list(TRANSFORM includes REPLACE ".+" "#include \"\\0\"\n")
  list(JOIN includes "" includes)
  file(CONFIGURE OUTPUT ${family}.cc CONTENT "${includes}")
  mlcc_data(${CMAKE_CURRENT_BINARY_DIR}/${family}.cc share/mlcc/plugin/${family}.cc)
endforeach()

include(CheckLanguage)
check_language(CXX)
if(NOT MLCC_PLUGIN OR NOT CMAKE_CXX_COMPILER)
  message(STATUS "No plugin is built: mlcc will decide per file")
  return()
endif()
enable_language(CXX)

# Sets `variable` to what a command prints.
function(mlcc_ask variable)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE answer OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  set(${variable} "${answer}" PARENT_SCOPE)
endfunction()

# Builds the sources in `family` for the compiler called `name`.
function(mlcc_plugin family name headers)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${family}/*.cc)
  add_library(${name} MODULE ${sources} ${support})
  add_dependencies(${name} plugin_support)
  target_include_directories(${name} SYSTEM PRIVATE ${headers})
  target_compile_options(${name} PRIVATE -fno-rtti -fno-exceptions -O1)
  target_link_options(${name} PRIVATE LINKER:--as-needed
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/common/exports.map ${ARGN})
  set_target_properties(${name} PROPERTIES CXX_STANDARD 17 PREFIX "" OUTPUT_NAME mlcc
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/mlcc/${name})
  # Reading a compiler's headers takes most of the time, so they are read once.
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  install(TARGETS ${name} DESTINATION lib/mlcc/${name})
endfunction()

find_program(MLCC_PLUGIN_GCC gcc DOC "The GCC to build the plugin for")
mlcc_ask(headers ${MLCC_PLUGIN_GCC} -print-file-name=plugin)
if(EXISTS ${headers}/include/gcc-plugin.h)
  mlcc_ask(version ${MLCC_PLUGIN_GCC} -dumpfullversion)
  mlcc_ask(target ${MLCC_PLUGIN_GCC} -dumpmachine)
  # Loading the shared C++ library would add a millisecond to every compile.
  mlcc_plugin(gcc gcc-${version}-${target} ${headers}/include -static-libstdc++ -static-libgcc)
else()
  message(STATUS "No GCC plugin headers: with GCC, mlcc will decide per file")
endif()

if(MLCC_LEAN)
  return()
endif()
set(MLCC_PLUGIN_CLANGS "clang;clang-14;clang-17;clang-19" CACHE STRING
  "The Clangs to build the plugin for, where they and LLVM's headers are installed")
foreach(clang IN LISTS MLCC_PLUGIN_CLANGS)
  mlcc_ask(version ${clang} -dumpversion)
  string(REGEX REPLACE "\\..*" "" major "${version}")
  mlcc_ask(config ${clang} -print-prog-name=llvm-config-${major})
  if(NOT IS_ABSOLUTE "${config}")
    mlcc_ask(config ${clang} -print-prog-name=llvm-config)
  endif()
  if(NOT IS_ABSOLUTE "${config}")
    continue()
  endif()
  mlcc_ask(headers ${config} --includedir)
  mlcc_ask(target ${clang} -dumpmachine)
  mlcc_ask(llvm_version ${config} --version)
  set(name clang-${version}-${target})
  if(EXISTS ${headers}/llvm/Passes/PassBuilder.h AND version STREQUAL llvm_version
      AND version VERSION_GREATER_EQUAL 14 AND NOT TARGET ${name})
    mlcc_plugin(llvm ${name} ${headers})
  endif()
endforeach()
