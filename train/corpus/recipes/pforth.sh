# shellcheck shell=sh disable=SC2034,SC2154
# A Forth interpreter that compiles its own dictionary.
package=pforth
executable=pforth
build() { CPPFLAGS='-DPF_SUPPORT_FP -D_DEFAULT_SOURCE' link csrc/pf*.c csrc/stdio/pf_fileio*.c csrc/posix/*.c; }
input() { tar -xf "$(upstream_tarball "$package")" --strip-components=2 --wildcards '*/fth/*'; }
workload() { for _ in $(seq 12); do "$1" -i system.fth </dev/null | grep -c Includ; done; }
