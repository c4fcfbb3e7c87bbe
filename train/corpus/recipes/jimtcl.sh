# shellcheck shell=sh disable=SC2034,SC2154
# A Tcl interpreter: strings, lists and hash tables.
package=jimtcl
executable=jimsh
build() { link autosetup/jimsh0.c; }
workload() { exec "$1" "$here/inputs/workload.tcl"; }
