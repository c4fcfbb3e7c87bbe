# shellcheck shell=sh disable=SC2034,SC2154
# Deflate on whole buffers: greedy, lazy and near-optimal parsing.
package=libdeflate
executable=gzip
configure() { sh scripts/detect.sh >programs/config.h; }
build() {
    CPPFLAGS='-I. -DHAVE_CONFIG_H -D_DEFAULT_SOURCE' link lib/*.c lib/x86/*.c programs/gzip.c \
        programs/prog_util.c programs/tgetopt.c
}
input() { generate text 4500000 >listing && head -c 250000 listing >short; }
workload() { for level in 1 6; do "$1" -$level <listing | "$1" -d | cksum; done && "$1" -11 <short; }
