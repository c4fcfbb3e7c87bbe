# shellcheck shell=sh disable=SC2034,SC2154
# Large integers: multiplication, division and modular powers.
package=libtommath
executable=driver
configure() { add_driver; }
build() { link driver.c bn_*.c; }
workload() { exec "$1"; }
