# shellcheck shell=sh disable=SC2034,SC2154
# A scanner generator: subset construction and table compression. It needs m4.
package=flex
executable=src/flex
configure() { ./configure --disable-shared --disable-nls --disable-bootstrap --disable-libfl; }
build() { make -C src flex; }
input() {
    {
        echo '%%'
        generate yaml 1100 | awk '$1 == "tags:" { gsub(/[][,]/, "")
            print $2 "[0-9]*(" $3 "|x" $4 ")+ return " NR ";" }'
        echo '[a-z_]+ return 1;'
    } >scanner.l
}
workload() { exec "$1" -t scanner.l; }
