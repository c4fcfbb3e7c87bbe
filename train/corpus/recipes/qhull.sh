# shellcheck shell=sh disable=SC2034,SC2154
# Convex hulls and Delaunay triangulations: geometry over linked facets.
package=qhull
executable=qhull
build() { CPPFLAGS=-Isrc link src/qhull/unix_r.c src/libqhull_r/*.c; }
input() { generate 'points' 7000 >./points; }
workload() { "$1" d Qt i <points && "$1" FA n <points; }
