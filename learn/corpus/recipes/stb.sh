# shellcheck shell=sh disable=SC2034,SC2154
# JPEG and PNG, written and read back: one large unit of pixel loops.
package=libstb
executable=driver
configure() { cp "$here/inputs/stb_driver.c" driver.c; }
build() { make -f "$here/inputs/simple.mk" PROGRAM=driver SOURCES=driver.c; }
workload() { exec "$1"; }
other_workload() { exec "$1" chequered; }
