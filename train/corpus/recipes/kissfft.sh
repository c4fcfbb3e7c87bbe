# shellcheck shell=sh disable=SC2034,SC2154
# Mixed-radix Fourier transforms.
package=kissfft
executable=fft
build() { CPPFLAGS=-I. link tools/fftutil.c kiss_fft*.c; }
input() { generate floats 6300000 >signal; }
workload() { for shape in 1024 '1800 -R' 40,30 210; do eval '"$1"' -n "$shape" <signal | cksum; done; }
