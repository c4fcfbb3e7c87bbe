# shellcheck shell=sh disable=SC2034,SC2154
# A JavaScript interpreter: bytecode, property tables and reference counts.
package=duktape
executable=duk
build() {
    CPPFLAGS='-Isrc-separate -Iextras/print-alert -DDUK_CMDLINE_PRINTALERT_SUPPORT' \
        link src-separate/*.c extras/print-alert/duk_print_alert.c examples/cmdline/duk_cmdline.c
}
workload() { exec "$1" "$here/inputs/workload.js"; }
