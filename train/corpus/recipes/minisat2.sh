# shellcheck shell=sh disable=SC2034,SC2154
# A SAT solver in C++: templates and inline functions.
package=minisat2
executable=solver
# Its friend declaration has a default argument, and its format strings lack the spaces of C++11.
configure() {
    sed -i '/friend.*mkLit/s/ = false//; /^inline.*mkLit/s/sign)/sign = false)/' minisat/core/SolverTypes.h
    sed -i 's/"PRI/" PRI/g' minisat/core/Main.cc minisat/utils/Options.h
}
build() { CPPFLAGS='-I. -DNDEBUG -w' LINKER=$CXX LDLIBS=-lz link minisat/core/*.cc minisat/utils/*.cc; }
input() { generate cnf 232 >formula; }
# It exits with 10 or 20 for its two answers, and prints times among its counts.
workload() { "$1" formula | grep -a '^conflicts\|^propagations\|SATISFIABLE' | cut -d '(' -f 1 | grep .; }
