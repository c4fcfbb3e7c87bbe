# shellcheck shell=sh disable=SC2034,SC2154
# LZW, and back.
package=ncompress
executable='compress'
build() { CPPFLAGS='-DDIRENT=1 -DUSERMEM=800000 -DUTIME_H -DLSTAT' link compress42.c; }
input() { generate text 14000000 >listing; }
workload() { "$1" <listing | "$1" -d | cksum; }
