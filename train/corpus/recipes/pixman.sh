# shellcheck shell=sh disable=SC2034,SC2154
# Compositing, scaling and converting pixels.
package=pixman
executable=driver
configure() {
    add_driver
    sed 's/@[A-Z_]*@/0/g' pixman/pixman-version.h.in >pixman/pixman-version.h
    rm pixman/pixman-arm-*.c pixman/pixman-mips-*.c pixman/pixman-ss*.c pixman/pixman-[mv]mx.c
}
build() {
    set -- driver.c
    for source in pixman/*.c; do [ "$source" = pixman/pixman-region.c ] || set -- "$@" "$source"; done
    CPPFLAGS='-Ipixman -DPACKAGE -DTLS=__thread' link "$@"
}
workload() { exec "$1"; }
