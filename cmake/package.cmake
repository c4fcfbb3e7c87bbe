# `cpack` makes a Debian package.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The mlcc authors <mlcc@mlcc.invalid>" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION
"A drop-in wrapper for GCC and Clang. It chooses flags and a pass order for
each function of a C or C++ program, from a trained model or by tuning on
your own workload, with the compiler and the build files unchanged.")
set(CPACK_STRIP_FILES ON)
# With DESTDIR, the systemd service names /usr and not the folder that the package is made in.
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE
  GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc | c-compiler")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "make, libc6-dev | libc-dev, libmimalloc-dev, libjemalloc-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "g++, ccache, linux-perf")
if(NOT MLCC_LEAN)
  string(APPEND CPACK_DEBIAN_PACKAGE_SUGGESTS ", clang, llvm, cmake, ninja-build, slurm-client")
endif()

# Debian's policy asks for a changelog. Its date is that of the last commit, so that the package is
# reproducible.
execute_process(COMMAND git log -1 --format=%cD WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  OUTPUT_VARIABLE date OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT date)
  string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
endif()
file(WRITE ${PROJECT_BINARY_DIR}/changelog "mlcc (${PROJECT_VERSION}) unstable; urgency=medium

  * Version ${PROJECT_VERSION}. The project's commits have the changes.

 -- ${CPACK_PACKAGE_CONTACT}  ${date}
")
execute_process(COMMAND gzip -9nf ${PROJECT_BINARY_DIR}/changelog)
install(FILES ${PROJECT_BINARY_DIR}/changelog.gz DESTINATION share/doc/mlcc)
install(FILES cmake/lintian-overrides DESTINATION share/lintian/overrides RENAME mlcc)
include(CPack)
