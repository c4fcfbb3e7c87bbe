# shellcheck shell=sh disable=SC2034,SC2154
# Lossless audio: linear prediction and Rice coding.
package=flac
executable=build/src/flac/flac
configure() {
    configure_cmake -DWITH_ASM=OFF -DWITH_OGG=OFF -DBUILD_CXXLIBS=OFF -DBUILD_DOCS=OFF \
        -DBUILD_EXAMPLES=OFF -DBUILD_TESTING=OFF -DINSTALL_MANPAGES=OFF
}
build() { ninja -C build -j 1 flacapp; }
input() { generate audio 6000000 >music; }
workload() {
    exec "$1" --totally-silent -6 --verify -c --force-raw-format --endian=little --sign=signed \
        --channels=2 --bps=16 --sample-rate=44100 music
}
