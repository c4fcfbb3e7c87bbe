# shellcheck shell=sh disable=SC2034,SC2154
# GSM speech encoding: short fixed-point loops.
package=libgsm
executable=bin/toast
build() { make bin/toast CC="$CC" CCFLAGS="-c $CFLAGS -DNeedFunctionPrototypes=1"; }
input() { generate audio 3500000 >speech; }
workload() { exec "$1" -l -c <speech; }
