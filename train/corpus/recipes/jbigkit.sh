# shellcheck shell=sh disable=SC2034,SC2154
# Bi-level images: context modelling and arithmetic coding.
package=jbigkit
executable=pbmtojbg
build() { CPPFLAGS=-Ilibjbig link pbmtools/pbmtojbg.c libjbig/jbig.c libjbig/jbig_ar.c; }
input() { generate grey 1050 >picture.pgm; }
workload() { "$1" -q picture.pgm && "$1" -d 3 picture.pgm; }
