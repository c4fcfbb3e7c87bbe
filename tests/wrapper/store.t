#!/bin/sh
# Whatever is wrong with the store, the compile is right and silent, and no feedback is lost.
# tests/unit/stores.c kills, stops and damages it far more often than whole compiles can.
. "$(dirname "$0")/../lib.sh"

start() {
    unroll_all
    MLCC_DIR=$top/reference mlcc -O2 -c loops.c -o want.o
}

# unharmed [COMMAND...]: a compile under that command says nothing, and has its decisions.
unharmed() {
    rm -f loops.o
    is "$(status_of timeout 120 "$@" mlcc -O2 -c loops.c)" 0
    not test -s "$top/err"
    cmp want.o loops.o
}

records() {
    mlcc export --json "$top/exported" | jq .records
}

# unit N: compiles a source that leaves about 80 KB in the cache.
unit() {
    [ -f "unit$1.c" ] || seq -f "static inline int f%g(int x) { return x + $1; }" 100 >"unit$1.c"
    mlcc -O2 -c "unit$1.c"
}

# pretend_filesystem NUMBER: with LD_PRELOAD=$pretence, statfs() gives that type for every path.
pretend_filesystem() {
    pretence=$PWD/statfs.so
    printf '%s\n' '#include <sys/statfs.h>' \
        "int statfs(const char *path, struct statfs *it) { it->f_type = $1; return !path; }" |
        cc -shared -fPIC -x c - -o "$pretence"
}

cache_bytes() {
    du -bcs "$MLCC_DIR"/decisions-* | awk 'END { print $1 }'
}

(
    claim '64 compiles at once share an empty store, and lose no count or record'
    start
    for i in $(seq 64); do mkdir "$i" && cp loops.[ch] "$i"; done
    seq 64 | xargs -P 64 -I % mlcc -O2 -c %/loops.c -o %/loops.o 2>err
    not test -s err
    for i in $(seq 64); do cmp want.o "$i/loops.o"; done
    is "$(count units_changed) $(records)" '64 64'
)
(
    claim 'so do compiles that all have one process id, each in its own namespace'
    needs_namespaces
    start
    seq 8 | xargs -P 8 -I % unshare -Urpf mlcc -O2 -DN=% -c loops.c -o %.o 2>err
    not test -s err
    for i in $(seq 8); do cmp want.o "$i.o"; done
    is "$(records)" 8
    mlcc doctor
)
(
    claim 'compiles that are killed at random moments spoil nothing for the next'
    start
    # shellcheck disable=SC2016 # for the inner shell
    "$build/helpers/killer" 30 200000 sh -c 'exec mlcc -O2 -DROUND=$ROUND -c loops.c' >finished
    unharmed
    test "$(records)" -gt "$(wc -l <finished)"
    is "$(count fallbacks)" 0
)
(
    claim 'a writer that never lets go delays no compile and loses no feedback'
    start
    unharmed
    mlcc doctor
    exec 5<"$MLCC_DIR/feedback" 6>"$MLCC_DIR/decisions-v1/gate" 7>"$MLCC_DIR/feedback/gate"
    flock 5 && flock 6 && flock 7
    timeout 120 mlcc -O2 -c main.c 5<&- 6>&- 7>&-
    unharmed 5<&- 6>&- 7>&-
    exec 5<&- 6>&- 7>&-
    is "$(records)" 3
)
(
    claim 'a damaged cache is set aside, and the compile is none the wiser'
    start
    data=$MLCC_DIR/decisions-v1/data.mdb
    for damage in truncate garbage pages; do
        mlcc clean
        unharmed
        case $damage in
        truncate) truncate -s 8192 "$data" ;;
        garbage) yes | head -c 20000 >"$data" ;;
        pages) yes | head -c "$(($(wc -c <"$data") - 8192))" | dd of="$data" bs=8192 seek=1 ;;
        esac
        is "$(status_of mlcc doctor)" 1
        has "$top/out" 'mlcc clean'
        unharmed
        mlcc doctor >report
        has report 'set aside'
    done
    is "$(count store_errors)" 3
    for file in decisions-v1/lock.mdb counters-v1; do
        yes | head -c 100 >"$MLCC_DIR/$file"
        unharmed
    done
)
(
    claim 'a record that was cut short is named, its file is kept, and the rest is salvaged'
    mlcc -O2 -c loops.c
    truncate -s -50 "$MLCC_DIR/feedback/inbox"
    mlcc -O2 -c main.c
    cp "$MLCC_DIR/feedback/inbox" torn
    is "$(status_of mlcc doctor)" 1
    has "$top/out" 'damaged record'
    mlcc doctor >report
    has report '1 records'
    has report 'is set aside'
    cmp torn "$MLCC_DIR"/feedback/damaged-*
)
(
    claim 'a feedback database that is overwritten is set aside, and every record comes back'
    start
    made_up true a b >measured
    mlcc import measured
    before=$(records)
    yes | head -c 20000 | tee garbage >"$MLCC_DIR/feedback/data.mdb"
    unharmed
    is "$(records)" $((before + 1))
    cmp garbage "$MLCC_DIR"/feedback/damaged-*
    mlcc doctor >report
    has report 'is set aside'
)
(
    claim 'a full disk costs only the store, and what it held is still there'
    needs_namespaces
    start
    mkdir "$MLCC_DIR"
    # shellcheck disable=SC2016 # for the inner shell
    unshare -Urm sh -ec 'mount -t tmpfs -o size=1m none "$MLCC_DIR"
        for used in no yes; do
            [ $used = no ] || { mlcc -O2 -c main.c && mlcc doctor >/dev/null && mlcc -O2 -DX -c main.c; }
            cat /dev/zero 2>/dev/null >"$MLCC_DIR/filler" || true
            for n in 1 2 3; do mlcc -O2 -DN=$n -c loops.c && cmp want.o loops.o; done
            mlcc export while-full >/dev/null 2>&1 || true
            rm "$MLCC_DIR/filler"
        done
        mlcc export afterwards >/dev/null 2>&1 || true' 2>err
    not test -s err
    is "$(grep -c unit=main.c while-full) $(grep -c unit=main.c afterwards)" '2 2'
)
(
    claim 'so does a home that is read-only, from which feedback can still be exported'
    needs_namespaces
    start
    unset MLCC_DIR
    # shellcheck disable=SC2016 # for the inner shell
    set -- unshare -Urm sh -ec 'mount --bind "$HOME" "$HOME" && mount -o remount,bind,ro "$HOME" && exec "$@"' -
    unharmed "$@"
    is "$(ls -A "$HOME")" ''
    mlcc -O2 -c main.c
    mlcc doctor
    unharmed "$@"
    is "$("$@" mlcc export --json exported | jq .records)" 1
)
(
    claim 'limits on address space or file size fail no compile, and feedback still opens under them'
    needs_plain_build
    start
    unharmed prlimit --as=700000000
    unharmed prlimit --as=700000000
    is "$(count unit_hits) $(count store_errors)" '1 0'
    is "$(prlimit --as=700000000 mlcc export --json exported | jq .records)" 2
    unset MLCC_LOG
    for limit in --as=150000000 --fsize=6000 --nofile=20; do
        rm -rf "$MLCC_DIR" loops.o
        prlimit $limit cc -O2 -c loops.c -o plain.o
        is "$(status_of prlimit $limit mlcc -O2 -c loops.c)" 0
        not test -s "$top/err"
        cmp -s want.o loops.o || cmp plain.o loops.o
    done
)
(
    claim 'LMDB is not opened on a network file system, and doctor names it'
    start
    for case in NFS:0x6969 SMB:0x517B SMB:0xFE534D42 CIFS:0xFF534D42 9p:0x01021997 AFS:0x6B414653 \
        CephFS:0x00C36400 Lustre:0x0BD00BD0 GPFS:0x47504653 FUSE:0x65735546; do
        rm -rf "$MLCC_DIR"
        pretend_filesystem "${case#*:}"
        unharmed env LD_PRELOAD="$pretence"
        is "$(LD_PRELOAD=$pretence mlcc export --json exported | jq .records)" 1
        LD_PRELOAD=$pretence mlcc doctor >report || true
        grep -i "feedback is on ${case%:*}" report
        has report 'on a local disk'
        is "$(find "$MLCC_DIR" -name '*.mdb')" ''
    done
    pretend_filesystem 0xEF53 # ext4
    unharmed env LD_PRELOAD="$pretence"
    test -s "$MLCC_DIR/decisions-v1/data.mdb"
)
(
    claim 'a feedback database that is already on one is read, and never written'
    start
    unharmed
    is "$(records)" 1
    cksum "$MLCC_DIR"/feedback/*.mdb >before
    pretend_filesystem 0xFE534D42
    LD_PRELOAD=$pretence mlcc -O2 -c main.c
    is "$(LD_PRELOAD=$pretence mlcc export --json exported | jq .records)" 2
    cksum "$MLCC_DIR"/feedback/*.mdb | cmp before -
)
(
    claim "root leaves nothing in another user's home"
    start
    chown 12345 "$HOME" || skip 'this needs root'
    unset MLCC_DIR
    unharmed
    is "$(ls -A "$HOME")" ''
)
(
    claim 'a compile finishes though the store is removed under it'
    start
    on_attempt "rm -r '$MLCC_DIR'"
    unharmed env MLCC_COMPILER=flaky
    mlcc doctor
)
(
    claim 'the cache stays under its limit by evicting what has not been used'
    export MLCC_CACHE_SIZE=1M MLCC_EFFORT=quick MLCC_OBJECTIVE=compile-time
    unit 0
    for i in $(seq 25); do
        unit "$i"
        unit 0
        test "$(cache_bytes)" -le 1048576
    done
    is "$(count unit_hits) $(count store_errors)" '25 0'
    mlcc explain unit0.c
    unit 25
    unit 1
    is "$(count unit_hits)" 26
    is "$(records)" 28
)
(
    claim 'a lowered limit takes effect, and a bad one is named'
    export MLCC_EFFORT=quick MLCC_OBJECTIVE=compile-time
    for i in $(seq 20); do unit "$i"; done
    test "$(cache_bytes)" -gt 1048576
    MLCC_CACHE_SIZE='1 MiB' unit 21
    test "$(cache_bytes)" -le 1048576
    for size in 0M 100 1.5G 2T big; do
        is "$(MLCC_CACHE_SIZE=$size status_of mlcc doctor)" 1
        has "$top/out" 'such as 500M'
    done
)
finish
