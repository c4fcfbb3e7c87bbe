#!/bin/sh
# The real ccache and distcc behind mlcc.
. "$(dirname "$0")/../lib.sh"
with_each_compiler

hits() {
    ccache --print-stats | awk '/^(direct|preprocessed)_cache_hit/ { n += $2 } END { print n }'
}

# Starts a distccd on loopback for as long as the test lasts. No compile may fall back to this side.
serve() {
    needs distccd
    port=$(perl -MIO::Socket::INET -e 'print IO::Socket::INET->new(Listen => 1, LocalAddr => "127.0.0.1")->sockport')
    # As root it becomes another user, which must reach the compiler, its log and its temporary files.
    remote=$(mktemp -d /tmp/mlcc-XXXXXX)
    chmod 777 "$remote"
    ln -s "$(command -v "$REAL_CC")" "$remote/$REAL_CC"
    use "$remote/$REAL_CC"
    echo "$remote/$REAL_CC" >"$remote/allowed"
    DISTCC_CMDLIST=$remote/allowed TMPDIR=$remote distccd --daemon --no-detach --listen 127.0.0.1 --allow 127.0.0.1 --port "$port" --jobs 2 \
        --lifetime 300 --log-level info --log-file "$remote/log" --pid-file "$remote/pid" 8>&- &
    server=$!
    trap 'stop_serving $?' EXIT
    await "$remote/pid"
    export DISTCC_HOSTS="127.0.0.1:$port" DISTCC_FALLBACK=0 DISTCC_DIR="$top/home"
}

stop_serving() {
    kill "$server" || true
    rm -rf "$remote"
    verdict "$1"
}

# The server writes its line after it has answered.
served() {
    for _ in $(seq 100); do
        [ "$(grep -c COMPILE_OK "$remote/log")" -ne "$1" ] || return 0
        sleep 0.05
    done
    fail "the server did not compile $1 times: $(cat "$remote/log")"
}

(
    claim 'ccache behind mlcc hits, and never serves the object of another plan'
    export MLCC_PREFIX=ccache
    unroll_all
    mlcc -O2 -c loops.c
    mv loops.o first.o
    mlcc -O2 -c loops.c
    is "$(hits)" 1
    cmp first.o loops.o
    plan '*:* = -Os'
    mlcc -O2 -c loops.c
    not cmp first.o loops.o
    MLCC_PREFIX='' MLCC_DIR=$top/other mlcc -O2 -c loops.c -o want.o
    cmp want.o loops.o
    is "$(count fallbacks)" 0
)
(
    only gcc
    claim 'nor of another model, and it hits again when the first comes back'
    cp "$tests"/../examples/demo/*.[ch] .
    small_start none
    export MLCC_OBJECTIVE=balanced
    for model in bundled "$top/start.model" none bundled; do
        export MLCC_MODEL="$model"
        MLCC_PREFIX=ccache mlcc -O2 -c signal.c
        MLCC_DIR=$top/other mlcc -O2 -c signal.c -o want.o
        cmp want.o signal.o
        cksum <signal.o >>sums
    done
    test "$(sed -n 1p sums)" != "$(sed -n 2p sums)"
    test "$(hits)" -ge 1
)
(
    claim 'ccache posing as the compiler works too, with mlcc posing in front of it'
    mkdir ours theirs
    ln -s "$build/bin/mlcc" ours/cc
    ln -s "$(command -v ccache)" theirs/cc
    unroll_all
    mlcc -O2 -c loops.c -o want.o
    PATH=$PWD/ours:$PWD/theirs:$PATH timeout 60 cc -O2 -c loops.c
    cmp want.o loops.o
    PATH=$PWD/theirs:$PWD/ours:$PATH mlcc doctor >report
    has report 'in front of mlcc'
    CC='ccache mlcc' mlcc doctor >report
    has report 'in front of mlcc'
)
(
    claim 'a prefix that does not exist is done without, and doctor names it'
    export MLCC_PREFIX=no-such-cache
    same -O2 -c loops.c
    is "$(status_of mlcc doctor)" 1
    has "$top/out" "cannot find 'no-such-cache'"
)
(
    claim "with distcc behind it, a file's flags reach the remote compiler, and the program is right"
    serve
    plan "loops.c:sum = $unroll"
    export MLCC_PREFIX=distcc
    mlcc -O2 -MD -c loops.c 2>err
    not test -s err
    served 2 # the probe, and the real one
    has loops.d loops.h
    MLCC_PREFIX='' MLCC_PLUGIN=none mlcc -O2 -c loops.c -o want.o
    "$REAL_CC" -O2 -c loops.c -o plain.o
    is "$(code_of loops.o sum)" "$(code_of want.o sum)"
    test "$(code_of loops.o sum)" != "$(code_of plain.o sum)"
    mlcc -O2 -c main.c
    served 3
    mlcc -O2 main.o loops.o -o app
    is "$(./app)" 2998000
    is "$(count per_file) $(count fallbacks)" '3 0'
    mlcc doctor >report
    has report 'decides per file'

    export MLCC_PREFIX=ccache CCACHE_PREFIX=distcc
    mlcc -O2 -c loops.c
    served 4
    mlcc -O2 -c loops.c
    is "$(hits)" 1
    is "$(code_of loops.o sum)" "$(code_of want.o sum)"
)
finish
