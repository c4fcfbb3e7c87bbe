# shellcheck shell=sh disable=SC2034,SC2154
# Markdown to HTML: generated scanners and many small allocations.
package=cmark
executable=build/src/cmark
configure() { configure_cmake -DCMARK_SHARED=OFF -DCMARK_TESTS=OFF; }
build() { ninja -C build -j 1 cmark_exe; }
input() {
    tar -xOf "$(upstream_tarball "$package")" --wildcards '*/test/spec.txt' >one
    for _ in $(seq 90); do cat one; done >document
}
workload() { exec "$1" document; }
other_input() {
    tar -xOf "$(upstream_tarball "$package")" --wildcards '*/changelog.txt' '*/README.md' >one
    for _ in $(seq 150); do cat one; done >document
}
