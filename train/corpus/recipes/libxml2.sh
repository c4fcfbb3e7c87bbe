# shellcheck shell=sh disable=SC2034,SC2154
# XML parsed into a tree, searched with XPath and printed.
package=libxml2
executable=xmllint
configure() { ./configure --disable-shared --with-minimum --with-tree --with-output --with-xpath; }
build() { make xmllint; }
input() { generate xml 28000 >records; }
workload() { "$1" --format records && "$1" --xpath 'count(//item[contains(name, "re")])' records; }
