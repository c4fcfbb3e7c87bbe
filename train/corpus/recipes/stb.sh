# shellcheck shell=sh disable=SC2034,SC2154
# JPEG and PNG, written and read back: one large unit of pixel loops.
package=libstb
executable=driver
configure() { add_driver; }
build() { link driver.c; }
workload() { exec "$1"; }
other_workload() { exec "$1" chequered; }
