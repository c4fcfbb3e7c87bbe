# shellcheck shell=sh disable=SC2034,SC2154
# Linear programming: sparse factorisation and the simplex method.
package=glpk
executable=glpsol
configure() { rm src/proxy/main.c; }
build() { CPPFLAGS=$(printf -- '-I%s ' src src/*/) link examples/glpsol.c src/*/*.c; }
workload() { "$1" --math "$here/inputs/workload.mod" | grep -v '^Time\|^Memory\|workload'; }
