# shellcheck shell=sh disable=SC2034,SC2154
# Lossy and lossless image coding: block transforms and pixel predictors.
package=libwebp
executable=build/cwebp
configure() { configure_cmake -DWEBP_ENABLE_SIMD=OFF -DWEBP_USE_THREAD=OFF; }
build() { ninja -C build -j 1 cwebp; }
input() { generate image 800 >picture.ppm; }
workload() { "$1" -quiet picture.ppm -o - && "$1" -quiet -lossless -m 1 picture.ppm -o -; }
