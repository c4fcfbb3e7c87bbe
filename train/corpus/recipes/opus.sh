# shellcheck shell=sh disable=SC2034,SC2154
# Speech and music coding in fixed point, encoded and decoded.
package=opus
executable=opus_demo
configure() {
    ./configure --disable-shared --disable-doc --disable-asm --disable-intrinsics --disable-rtcd \
        --enable-fixed-point
}
build() { make opus_demo; }
input() { generate audio 480000 >sound; }
workload() {
    "$1" voip 16000 1 16000 sound /dev/stdout 2>/dev/null | cat &&
        "$1" audio 48000 2 96000 sound /dev/stdout 2>/dev/null | cat
}
