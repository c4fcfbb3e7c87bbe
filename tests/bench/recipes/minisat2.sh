# shellcheck shell=sh disable=SC2034,SC2154
# A SAT solver in C++: templates and inline functions.
package=minisat2
executable=solver
# Its friend declaration has a default argument, and its format strings lack the spaces of C++11.
configure() {
    sed -i 's/\(friend Lit mkLit(Var var, bool sign\) = false/\1/
        s/\(inline *Lit *mkLit *(Var var, bool sign\))/\1 = false)/' core/SolverTypes.h
    sed -i 's/"PRI/" PRI/g' core/Main.cc utils/Options.h
}
build() {
    make -f "$here/inputs/simple.mk" PROGRAM=solver LINKER="$CXX" CPPFLAGS='-I. -DNDEBUG -w' LDLIBS=-lz \
        SOURCES='core/Main.cc core/Solver.cc utils/Options.cc utils/System.cc'
}
input() { generate cnf 220 >formula; }
# It exits with 10 or 20 for its two answers, and prints times among its counts.
workload() { "$1" formula | grep -a '^conflicts\|^propagations\|SATISFIABLE' | cut -d '(' -f 1 | grep .; }
