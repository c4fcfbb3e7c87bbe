# shellcheck shell=sh disable=SC2034,SC2154
# The Unicode bidirectional algorithm: table look-ups and lists of runs.
package=fribidi
executable=bin/fribidi
configure() { ./configure --disable-shared --disable-debug; }
build() { make -C lib && make -C bin fribidi; }
input() { generate text 4000000 | LC_ALL=C sed 's/ba/אב/g; s/re/سل/g; s/ta/ـم/g' >listing; }
workload() { exec "$1" --width 60 listing; }
