#!/bin/sh
# mlcc profile and mlcc compare on a server that hides its environment, forks, and does not wait.
. "$(dirname "$0")/../lib.sh"
. "$(dirname "$0")/../tuning.sh"
with_each_compiler
use_real_time

server_project() {
    cp -R "$tests/profile/servers" "$top/project"
    cd "$top/project"
    # shellcheck disable=SC2016 # for make
    printf 'server: server.c\n\t$(CC) -O2 -D_GNU_SOURCE -o $@ $^\n' >Makefile
}

calls() {
    awk -F '\t' -v name="$1" '$2 == name { split($4, n, " "); print n[2] + 0 }' mlcc.profile/branches.txt
}

(
    claim 'with --serve, the start-up before daemon(3) and the forked workers are counted'
    server_project
    profile --serve './server daemon logs' --run './server client && sleep 0.1' --run './server client && ./server client && sleep 0.1'
    is "$(calls set_up) $(calls answer) $(reported '.warnings | length')" '2 3 0'
    not ./server client
)
(
    claim 'a server that a workload leaves running is found and stopped'
    server_project
    profile --run './server & until [ -S socket ]; do sleep 0.02; done' --run './server client && sleep 0.1'
    is "$(calls set_up) $(calls answer) $(reported '.warnings | length')" '1 1 0'
    not ./server client
)
(
    only gcc
    claim "a profile without the server's own counts is an error, and changes no file"
    server_project
    gcc -D_GNU_SOURCE server.c -o "$top/installed"
    is "$(status_of mlcc profile --build make --serve './server crashes' --run './server client')" 1
    has "$top/err" "the counts of the server 'server' are missing"
    rm socket
    is "$(status_of mlcc profile --build make --run './server crashes & until [ -S socket ]; do sleep 0.02; done; ./server client')" 1
    has "$top/err" "the counts of the server 'server' are missing"
    is "$(status_of mlcc profile --build make --serve "$top/installed" --run './server client')" 1
    has "$top/err" 'the server is no program that the build made'
    is "$(status_of mlcc profile --build make --serve 'exit 4' --ready false --run true)" 1
    has "$top/err" 'ended before it was ready'
    is "$(echo mlcc.p*)" 'mlcc.p*'
)
(
    only gcc
    claim 'the time of workers that nobody waits for counts'
    needs_perf
    server_project
    make CC=gcc
    mlcc compare --json --alternate --blocks 2 --load './server client' ./server ./server >"$top/report"
    # No processor takes 20 million dependent steps through memory in 3 ms.
    is "$(reported '.seconds | min > 0.003')" true
)
(
    only gcc
    claim 'compare takes the real time of a benchmark that works in other threads'
    line() { echo "echo 'Benchmark  Time  CPU  Iterations'; echo 'BM_pool  $1 ms  0.01 ms  20'"; }
    mlcc compare --json --blocks 2 "$(line 1.0)" "$(line 4.0)" >"$top/report"
    is "$(reported '.speedup * 100 | round')" 25
)
finish
