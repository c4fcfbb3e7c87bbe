# shellcheck shell=sh disable=SC2034,SC2154
# An AWK interpreter: fields, arrays and regular expressions.
package=gawk
executable=gawk
shares=gnulib
configure() {
    ./configure --disable-nls --disable-extensions --disable-mpfr --disable-pma --without-readline
}
build() { make -C support && make gawk; }
input() { generate text 4500000 >listing; }
workload() { LC_ALL=C exec "$1" -f "$here/inputs/workload.awk" listing; }
