# shellcheck shell=sh disable=SC2034,SC2154
# The recipe of every kernel. Its input is only a seed, from which it makes its own data.
executable=${name#kernel-}
source=$executable.c
[ -f "$here/kernels/$source" ] || source=$executable.cc
# The matrix products are so alike that training on one would give the others away.
case $executable in matmul-*) shares=matmul ;; esac
unpack() { cp "$here/kernels/$source" "$here/kernels/kernel.h" .; }
build() {
    case $source in
    *.cc) LINKER=$CXX link "$source" ;;
    *) link "$source" ;;
    esac
}
input() { echo "$seed" >seed; }
workload() { read -r number <seed && exec "$1" "$number"; }
