# A plugin fits one exact compiler, so its folder is named after it. Without one, mlcc decides per
# file.

find_program(MLCC_PLUGIN_GCC gcc DOC "The GCC to build the plugin for")

function(mlcc_ask_gcc option variable)
  execute_process(COMMAND ${MLCC_PLUGIN_GCC} ${option}
    OUTPUT_VARIABLE answer OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  set(${variable} ${answer} PARENT_SCOPE)
endfunction()

mlcc_ask_gcc(-print-file-name=plugin headers)
mlcc_ask_gcc(-dumpfullversion version)
mlcc_ask_gcc(-dumpmachine target)

include(CheckLanguage)
check_language(CXX)
if(NOT EXISTS ${headers}/include/gcc-plugin.h OR NOT CMAKE_CXX_COMPILER)
  message(STATUS "No GCC plugin headers or no C++ compiler: mlcc will decide per file")
  return()
endif()
enable_language(CXX)

set(folder lib/mlcc/gcc-${version}-${target})
add_library(gcc_plugin MODULE apply.cc exchange.cc ir_features.cc plugin.cc profile.cc safety.cc
  ${PROJECT_SOURCE_DIR}/predict/knobs.c)
target_include_directories(gcc_plugin SYSTEM PRIVATE ${headers}/include)
target_compile_options(gcc_plugin PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-fno-rtti;-fno-exceptions>")
# Loading the shared C++ library would add a millisecond to every compile.
target_link_options(gcc_plugin PRIVATE -static-libstdc++ -static-libgcc LINKER:--as-needed LINKER:--exclude-libs,ALL)
set_target_properties(gcc_plugin PROPERTIES
  PREFIX "" OUTPUT_NAME mlcc LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
install(TARGETS gcc_plugin DESTINATION ${folder})
