cmake_minimum_required(VERSION 3.21)
project(demo C)

add_library(kernels STATIC ../demo/signal.c ../demo/picture.c ../demo/words.c)
add_executable(app ../demo/main.c)
target_link_libraries(app PRIVATE kernels)

# Without this, the project still builds through mlcc with the toolchain file or the launchers.
option(DEMO_FIND_MLCC "Build through mlcc if it is installed, and offer a tune target" ON)
set(DEMO_TUNE_BUDGET 1m CACHE STRING "How long the tune target takes")
if(DEMO_FIND_MLCC)
  find_package(mlcc QUIET)
endif()
if(mlcc_FOUND)
  mlcc_enable(kernels app)
  mlcc_add_tune(RUN app BUDGET ${DEMO_TUNE_BUDGET} OPTIONS --no-pgo)
endif()
