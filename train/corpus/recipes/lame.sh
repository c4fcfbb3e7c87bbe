# shellcheck shell=sh disable=SC2034,SC2154
# MP3 encoding: floating-point loops.
package=lame
executable=frontend/lame
configure() {
    ./configure --disable-shared --disable-decoder --disable-gtktest --disable-analyzer-hooks
}
build() { make -C libmp3lame CFLAGS="$CFLAGS" && make -C frontend CFLAGS="$CFLAGS"; }
input() { generate audio 2646000 >music; }
workload() { exec "$1" --quiet -r -s 44.1 - - <music; }
