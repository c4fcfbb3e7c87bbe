# shellcheck shell=sh disable=SC2034,SC2154
# Mapping reads to a genome: sketching, sorting and chaining.
package=minimap2
executable=minimap2
build() { make minimap2 CC="$CC" CFLAGS="$CFLAGS" sse2only=1; }
input() { generate genome 2000000 >genome.fa && generate reads 2000000 >reads.fa; }
workload() { exec "$1" -t 1 -v 0 -x map-ont -k 13 genome.fa reads.fa; }
