# shellcheck shell=sh disable=SC2034,SC2154
# An index of the definitions in C sources: tokens, strings and symbol tables. It needs the autotools.
package=universal-ctags
executable="ctags"
shares=gnulib
configure() {
    ./autogen.sh
    ./configure --disable-xml --disable-json --disable-yaml --disable-seccomp --disable-pcre2 --disable-iconv
}
build() { make bin_PROGRAMS=ctags noinst_PROGRAMS=packcc; }
input() {
    tar -xOf "$(upstream_tarball "$package")" --wildcards '*/main/*.c' '*/dsl/*.c' >one
    cat one one one one >source.c
}
workload() { exec "$1" --options=NONE --quiet --sort=no --kinds-C=+lz -f - source.c; }
