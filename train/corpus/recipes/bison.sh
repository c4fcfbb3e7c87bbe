# shellcheck shell=sh disable=SC2034,SC2154
# A parser generator: sets of items, and the tables of a canonical LR parser. It needs m4.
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
    tar -xf "$(upstream_tarball "$package")" --strip-components=1 --no-same-owner --wildcards 'bison*/data/*'
    {
        printf '%s\n' '%define lr.type canonical-lr' '%token NAME' '%%' 'all: e0;'
        seq 0 $((45 + seed)) | awk '{ printf "e%d: e%d | e%d \"op%d\" e%d | \"open%d\" e0 \"close%d\";\n",
            $1, $1 + 1, $1, $1, $1 + 1, $1, $1 % 8 } END { print "e" NR ": NAME;" }'
    } >grammar.y
}
workload() { BISON_PKGDATADIR=data exec "$1" -Wnone -o /dev/stdout grammar.y; }
