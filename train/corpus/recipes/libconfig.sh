# shellcheck shell=sh disable=SC2034,SC2154
# Settings parsed, looked up and written: a generated parser, and a tree of small blocks.
package=libconfig
executable=driver
configure() { add_driver; }
build() { CPPFLAGS='-Ilib -DHAVE_USELOCALE -DHAVE_NEWLOCALE -DHAVE_FREELOCALE -w' link driver.c lib/*.c; }
input() {
    generate yaml 20000 | awk 'BEGIN { print "all = (" } $1 == "name:" { name = $2 }
        $1 == "tags:" { gsub(/[][,]/, ""); print "{ name = \"" name "\"; tags = [\"" $2 "\", \"" $3 "\"]; n = " $4 "; }," }
        END { print "{} );" }' >settings
}
workload() { exec "$1" <settings; }
