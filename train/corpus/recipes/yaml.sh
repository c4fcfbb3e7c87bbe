# shellcheck shell=sh disable=SC2034,SC2154
# YAML parsed and emitted again: branchy scanning.
package=libyaml
executable=reformatter
build() {
    CPPFLAGS="-Iinclude -DYAML_VERSION_MAJOR=0 -DYAML_VERSION_MINOR=2 -DYAML_VERSION_PATCH=5 \
        -DYAML_VERSION_STRING='\"0.2.5\"'" link tests/example-reformatter.c src/*.c
}
input() { generate yaml 50000 >records; }
workload() { exec "$1" <records; }
other_input() {
    echo '- |' >records
    generate text 4000000 | sed 's/^ */  /; 20~20s/.*/- >/' >>records
}
