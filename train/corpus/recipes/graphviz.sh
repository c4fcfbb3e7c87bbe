# shellcheck shell=sh disable=SC2034,SC2154
# Graphs read, given attributes and written: dictionaries in splay trees. It needs bison and flex.
package=graphviz
executable=driver
configure() {
    add_driver
    printf '#define %s\n' 'HAVE_UNISTD_H 1' 'HAVE_STRCASECMP 1' 'PACKAGE_VERSION ""' >config.h
    cd lib/cgraph || exit
    rm main*.c tester.c cmpnd.c malloc.h
    bison -y -d grammar.y && flex -i scan.l
    sed 's/yy/aag/g' y.tab.c >grammar.c
    sed 's/yy/aag/g' y.tab.h >grammar.h
    sed 's/yy/aag/g' lex.yy.c >scan.c
    rm y.tab.c lex.yy.c
}
build() { CPPFLAGS='-I. -Ilib/cdt -Ilib/cgraph -w' link driver.c lib/cdt/*.c lib/cgraph/*.c; }
input() {
    generate yaml 40000 | awk 'BEGIN { print "digraph {" } $1 == "name:" { name = $2 }
        $1 == "tags:" { gsub(/[][,]/, ""); print "n" name $4 % 20 " -> n" $2 " [label=l" $3 "];" } END { print "}" }' >graph
}
workload() { exec "$1" <graph; }
