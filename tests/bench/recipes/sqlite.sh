# shellcheck shell=sh disable=SC2034
# Only for its amalgamation, the largest C source in common use.
package=sqlite3
configure() { ./configure --disable-tcl && make sqlite3.c; }
