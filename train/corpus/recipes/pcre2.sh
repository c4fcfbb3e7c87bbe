# shellcheck shell=sh disable=SC2034,SC2154
# Regular expressions, compiled and matched by backtracking.
package=pcre2
executable=pcre2grep
configure() {
    for file in config.h pcre2.h; do cp src/$file.generic src/$file; done
    cp src/pcre2_chartables.c.dist src/pcre2_chartables.c
    rm src/pcre2_dftables.c src/pcre2_fuzzsupport.c src/pcre2_jit_*.c src/pcre2_printint.c \
        src/pcre2_ucptables.c
}
build() {
    CPPFLAGS='-Isrc -DHAVE_CONFIG_H -DPCRE2_CODE_UNIT_WIDTH=8 -DHAVE_UNISTD_H -DHAVE_STRERROR' \
        link src/pcre2_*.c src/pcre2grep.c
}
input() { generate text 1500000 >listing; }
workload() { "$1" -o '(\w+)->(\w+)|\b(?:get|val)\w*\(' listing && "$1" -ci '(\w{3})\w* .*\1;' listing; }
