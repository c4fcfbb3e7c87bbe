# The distribution's libraries, as dependency::NAME. Static ones are preferred: the wrapper starts
# faster, and a build that sets LD_LIBRARY_PATH to its own zlib or libelf cannot break it.

function(mlcc_dependency name header package)
  find_path(MLCC_${name}_INCLUDE ${header} PATH_SUFFIXES ${name})
  find_library(MLCC_${name}_LIBRARY NAMES lib${name}.a ${name})
  if(NOT MLCC_${name}_INCLUDE OR NOT MLCC_${name}_LIBRARY)
    message(FATAL_ERROR "lib${name} is missing. Install ${package}, or use ./bootstrap.")
  endif()
  add_library(dependency::${name} INTERFACE IMPORTED)
  target_include_directories(dependency::${name} INTERFACE ${MLCC_${name}_INCLUDE})
  target_link_libraries(dependency::${name} INTERFACE ${MLCC_${name}_LIBRARY} ${ARGN})
endfunction()

mlcc_dependency(xxhash xxhash.h libxxhash-dev)
mlcc_dependency(lmdb lmdb.h liblmdb-dev pthread)
mlcc_dependency(z zlib.h zlib1g-dev)
mlcc_dependency(elf gelf.h libelf-dev ${MLCC_z_LIBRARY})
mlcc_dependency(bz2 bzlib.h libbz2-dev)
mlcc_dependency(lzma lzma.h liblzma-dev)
mlcc_dependency(dw elfutils/libdw.h libdw-dev dependency::elf dependency::bz2 dependency::lzma)
mlcc_dependency(tree-sitter tree_sitter/api.h libtree-sitter-dev)
mlcc_dependency(capstone capstone.h libcapstone-dev)
mlcc_dependency(iberty libiberty/demangle.h libiberty-dev)
mlcc_dependency(jansson jansson.h libjansson-dev)
mlcc_dependency(pcre2-8 pcre2.h libpcre2-dev)

# From elfutils 0.189 on, a static libelf may need zstd as well.
find_library(MLCC_zstd_LIBRARY NAMES libzstd.a zstd)
if(MLCC_zstd_LIBRARY)
  target_link_libraries(dependency::elf INTERFACE ${MLCC_zstd_LIBRARY})
endif()

# The static libelf of elfutils 0.192, which Debian 13 has, lacks two of its own functions.
include(CheckCSourceCompiles)
set(CMAKE_REQUIRED_LIBRARIES dependency::elf)
check_c_source_compiles("#include <libelf.h>
  int main(void) { return elf_end(elf_begin(0, ELF_C_READ, 0)); }" MLCC_elf_LINKS)
unset(CMAKE_REQUIRED_LIBRARIES)
if(NOT MLCC_elf_LINKS)
  find_library(MLCC_shared_elf_LIBRARY elf REQUIRED)
  set_target_properties(dependency::elf PROPERTIES INTERFACE_LINK_LIBRARIES ${MLCC_shared_elf_LIBRARY})
  find_library(MLCC_shared_dw_LIBRARY dw REQUIRED)
  set_target_properties(dependency::dw PROPERTIES INTERFACE_LINK_LIBRARIES ${MLCC_shared_dw_LIBRARY})
endif()
