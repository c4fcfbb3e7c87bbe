# shellcheck shell=sh disable=SC2034,SC2154
# Training a support vector machine with a Gaussian kernel: sparse dot products.
package=libsvm
executable=svm-train
build() { LINKER=$CXX link svm-train.c svm.cpp; }
input() { generate examples 1500 >training; }
workload() { exec "$1" -q training /dev/stdout; }
