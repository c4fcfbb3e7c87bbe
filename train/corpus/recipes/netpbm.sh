# shellcheck shell=sh disable=SC2034,SC2154
# Scaling a picture, by mixing pixels and with a resampling filter.
package=netpbm-free
executable=pamscale
configure() {
    cp config.mk.in config.mk
    make pm_config.h version.h
    printf '#define COMPILE_TIME ""\n#define COMPILED_BY ""\n' >compile.h
    mkdir netpbm
    cp pm_config.h version.h lib/*.h lib/util/*.h netpbm
}
build() {
    CPPFLAGS='-I. -Inetpbm -DNDEBUG -w' link editor/pamscale.c lib/libpm.c lib/*fileio.c \
        lib/colorname.c lib/libp[bgnp]m[123].c lib/libppmc*.c lib/libpam.c lib/libpamn.c \
        lib/libpamread.c lib/libpamwrite.c lib/libpamcolor.c lib/util/io.c lib/util/mallocvar.c \
        lib/util/nstring.c lib/util/shhopt.c lib/util/token.c lib/util/vasprintf.c
}
input() { generate image 800 >picture.ppm; }
workload() { "$1" 0.7 picture.ppm && "$1" -filter lanczos 0.6 picture.ppm; }
