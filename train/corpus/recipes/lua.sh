# shellcheck shell=sh disable=SC2034,SC2154
# A bytecode interpreter, with its garbage collector and string library.
package=lua5.4
executable=src/lua
build() { make -C src lua CC="$CC" CFLAGS="-std=gnu99 $CFLAGS -DLUA_USE_POSIX"; }
workload() { exec "$1" "$here/inputs/workload.lua"; }
other_workload() { exec "$1" "$here/inputs/other.lua"; }
