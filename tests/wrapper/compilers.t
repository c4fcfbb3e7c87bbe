#!/bin/sh
# Compilers that the installation has no plugin for.
# shellcheck disable=SC2154
. "$(dirname "$0")/../lib.sh"

(
    claim 'a cross GCC decides per file until its plugin is built, and its code runs'
    use aarch64-linux-gnu-gcc
    command -v qemu-aarch64 >/dev/null || skip 'there is no qemu-aarch64'
    plan "loops.c:sum = $unroll --passes=stock,fre"
    mlcc -O2 -c loops.c
    is "$(mlcc explain --json loops.c | jq -r .method)" file
    mlcc doctor >advice
    has advice 'mlcc doctor --build-plugin '
    # An upgrade can leave behind a source that the new version no longer has.
    mkdir -p "$top/upgraded/bin"
    cp -R "$build/lib" "$build/libexec" "$build/share" "$top/upgraded"
    cp "$build/bin/mlcc" "$top/upgraded/bin"
    echo '#error' >"$top/upgraded/share/mlcc/plugin/plugins/gcc/removed.cc"
    "$top/upgraded/bin/mlcc" doctor --build-plugin aarch64-linux-gnu-gcc
    mlcc -O2 -c loops.c main.c
    is "$(mlcc explain --json loops.c | jq -r .method) $(passes_of loops.c sum)" 'plugin stock,fre'
    is "$(explained loops.c scale '.features.ir.ft1_blocks > 1')" true
    aarch64-linux-gnu-gcc -O2 -c loops.c -o plain.o
    [ "$(explained loops.c sum .size)" -gt "$(text_size plain.o)" ] || fail 'sum was not unrolled'
    mlcc -static loops.o main.o -o app
    is "$(qemu-aarch64 ./app)" 2998000
    is "$(count fallbacks)" 0
)
(
    claim 'a compiler that is replaced in place still builds, whatever plugin is left behind'
    plan "loops.c:sum = -funroll-loops"
    script upgraded 'exec gcc "$@"'
    use upgraded
    same -O2 -c loops.c
    is "$(count per_file)" 0
    # shellcheck disable=SC2016 # for the script
    script upgraded 'case $* in *-dM*) gcc "$@" | sed "s/__GNUC__ .*/__GNUC__ 99/" ;; *) exec gcc "$@" ;; esac'
    same -O2 -c loops.c
    changed loops.o sum
    is "$(count per_file)" 1
    name=$(mlcc doctor | sed -n 's/.*upgraded is //p')
    folder=$MLCC_DIR/plugins/$(mlcc version --json | jq -r .version)/$name
    mkdir -p "$folder"
    for stale in "$build"/lib/mlcc/timer.so "$build"/lib/mlcc/clang-*/mlcc.so; do
        [ -f "$stale" ] || continue
        cp "$stale" "$folder/mlcc.so"
        same -O2 -c loops.c
        changed loops.o sum
        is "$(status_of mlcc doctor)" 1
        has "$top/out" 'does not load'
    done
)
(
    claim 'a plugin that cannot be built is named with what it needs, and nothing is kept'
    # shellcheck disable=SC2016 # for the script
    script bare 'case $1 in -print-file-name=plugin) echo plugin ;; *) exec gcc "$@" ;; esac'
    is "$(status_of mlcc doctor --build-plugin bare)" 1
    has "$top/out" 'has no plugin headers'
    has "$top/out" plugin-dev
    script c++ 'echo no room >&2; exit 1'
    is "$(status_of mlcc doctor --build-plugin gcc)" 1
    has "$top/out" 'no room'
    is "$(find "$MLCC_DIR" -name 'mlcc.so' -o -name 'new-*')" ''
    is "$(status_of mlcc doctor --build-plugin true)" 1
)
finish
