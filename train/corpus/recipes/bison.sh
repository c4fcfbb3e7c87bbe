# shellcheck shell=sh disable=SC2034,SC2154
# A parser generator: sets of items, and the tables of a canonical LR parser.
package=bison
executable=src/bison
shares=gnulib
configure() {
    ./configure --disable-nls
    # Debian's source lacks the manual, from which the examples are made.
    # shellcheck disable=SC2016 # for make
    echo 'headers: $(filter lib/% src/% .version, $(BUILT_SOURCES))' | make -f Makefile -f - headers
}
build() { make src/bison; }
input() {
    {
        printf '%s\n' '%define lr.type canonical-lr' '%token NAME' '%%' 'all: e0;'
        seq 0 $((119 + seed)) | awk '{ printf "e%d: e%d | e%d \"op%d\" e%d | \"open%d\" e%d \"close%d\";\n",
            $1, $1 + 1, $1, $1, $1 + 1, $1, $1 < 110 ? $1 + 1 : 0, $1 % 3 }
            END { print "e" NR ": NAME;" }'
    } >grammar.y
}
workload() { exec "$1" -Wnone --feature=syntax-only --trace=automaton grammar.y 2>&1; }
