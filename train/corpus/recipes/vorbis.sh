# shellcheck shell=sh disable=SC2034,SC2154
# Audio coding in floating point: transforms, psychoacoustics and codebooks. It needs libogg-dev.
package=libvorbis
executable=encoder
configure() { rm lib/barkmel.c lib/psytune.c lib/tone.c lib/vorbisfile.c; }
build() { CPPFLAGS='-Iinclude -Ilib' LDLIBS=-logg link examples/encoder_example.c lib/*.c; }
input() { generate audio 1500000 >music; }
# The stream's serial number comes from the clock, so only the length repeats.
workload() { "$1" <music 2>/dev/null | wc -c; }
