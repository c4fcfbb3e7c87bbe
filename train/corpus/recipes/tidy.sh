# shellcheck shell=sh disable=SC2034,SC2154
# Markup parsed into a tree, cleaned and indented.
package=tidy-html5
executable=build/tidy
configure() { configure_cmake -DBUILD_SHARED_LIB=OFF -DSUPPORT_LOCALIZATIONS=OFF; }
build() { ninja -C build -j 1 tidy; }
input() { generate xml 30000 >records; }
workload() { exec "$1" -quiet -xml -indent records; }
