# shellcheck shell=sh disable=SC2034,SC2154
# A SAT solver: pointer chasing.
package=picosat
executable=picosat
configure() { CFLAGS="$CFLAGS -DNDEBUG" ./configure.sh; }
build() { make picosat; }
input() { generate cnf 220 >formula; }
# It exits with 10 or 20 for its two answers.
workload() { "$1" formula || [ $? -ge 10 ]; }
