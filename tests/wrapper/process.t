#!/bin/sh
# Signals, descriptors and hostile surroundings.
. "$(dirname "$0")/../lib.sh"
with_each_compiler

needs_static_libelf() {
    if grep -q '_ELFUTILS_VERSION[[:space:]]*192$' /usr/include/elfutils/version.h; then
        skip 'the static libelf of elfutils 0.192 does not link'
    fi
}

(
    claim 'the compiler'"'"'s status or fatal signal is mlcc'"'"'s'
    unroll_all
    script exits 'case $* in *loops.c*) exit 42 ;; esac; exec '"$REAL_CC"' "$@"'
    is "$(status_of mlcc exits -O2 -c loops.c)" 42
    # shellcheck disable=SC2016 # for the script
    script dies 'case $* in *loops.c*) kill -USR1 $$ ;; esac; exec '"$REAL_CC"' "$@"'
    # shellcheck disable=SC2016 # for Perl
    is "$(perl -e 'system @ARGV; print $? & 127' mlcc dies -O2 -c loops.c)" 10
)
(
    claim 'an interrupt stops the whole compile, with no retry, no object and no blame'
    unroll_all
    on_attempt "sleep 600 & echo \$! >'$top/sleeper'; wait"
    for signal in INT:2 TERM:15 HUP:1; do
        rm -f "$top/sleeper"
        # A shell starts its background jobs with SIGINT ignored.
        # shellcheck disable=SC2016 # for Perl
        perl -e '$SIG{INT} = $SIG{HUP} = "DEFAULT"; exec @ARGV' mlcc flaky -O2 -c loops.c &
        await "$top/sleeper"
        kill -s "${signal%:*}" $!
        wait $! || status=$?
        is "$status" $((128 + ${signal#*:}))
        not test -e loops.o
        sleeper=$(cat "$top/sleeper")
        if [ "$signal" = INT:2 ]; then
            kill "$sleeper" # it ignores SIGINT, as a background job
        else
            sleep 0.2
            is "$(grep -s 'State:.*sleeping' "/proc/$sleeper/status")" ''
        fi
    done
    is "$(count fallbacks)" 0
    is "$(ls -A "$TMPDIR")" ''
    not test -e "$MLCC_DIR/feedback"
)
(
    claim 'the compiler inherits the signal state, umask and limits that mlcc did'
    unroll_all
    mkdir -p "$top/bin"
    cat >"$top/bin/observer" <<END
#!/usr/bin/perl
open my \$in, '<', '/proc/self/status';
open my \$out, '>>', '$top/seen';
print \$out join(' ', map { split } grep(/^(SigBlk|Umask)/, <\$in>)), " \$SIG{PIPE} \$SIG{HUP}\n";
close \$out;
exec '$REAL_CC', @ARGV;
END
    chmod +x "$top/bin/observer"
    # shellcheck disable=SC2016 # for Perl
    odd='use POSIX; sigprocmask(SIG_BLOCK, POSIX::SigSet->new(SIGCHLD, SIGUSR1, SIGTERM));
        $SIG{PIPE} = $SIG{HUP} = "IGNORE"; umask 027; exec @ARGV'
    perl -e "$odd" "$top/bin/observer" -O2 -c main.c
    perl -e "$odd" mlcc "$top/bin/observer" -O2 -c loops.c
    test "$(wc -l <"$top/seen")" -gt 3
    is "$(sort -u "$top/seen" | wc -l)" 1
    is "$(stat -c %a loops.o)" 640
    is "$(count units_changed)" 1
    # shellcheck disable=SC2016 # for Perl
    perl -e '$SIG{CHLD} = "IGNORE"; exec @ARGV' mlcc -O2 -c main.c
    is "$(count units_changed)" 2
)
(
    only gcc
    claim 'the jobserver reaches the compiler, and the store does not'
    unroll_all
    script observer "ls -l /proc/\$\$/fd >>'$top/descriptors'; exec $REAL_CC \"\$@\""
    printf 'app:\n\t+mlcc observer -O2 -flto=jobserver -flto-partition=max loops.c main.c -o app\n' >Makefile
    make -s -j2 2>err
    not test -s err
    is "$(./app)" 2998000
    has "$top/descriptors" pipe:
    not grep "$MLCC_DIR" "$top/descriptors"
)
(
    claim 'closed standard descriptors harm neither the compile nor the store'
    unroll_all
    echo '#warning noisy' >>loops.c
    mlcc -O2 -c loops.c -o want.o
    mlcc clean
    mlcc -O2 -c loops.c <&- >&- 2>&-
    cmp want.o loops.o
    mlcc -O2 -c loops.c 2>&-
    is "$(count unit_hits)" 1
    mlcc doctor
)
(
    claim 'no home, no PATH or nowhere to write changes nothing, silently'
    unroll_all
    is_gcc || use "$(command -v cc)"
    mlcc -O2 -c loops.c -o want.o
    unset MLCC_DIR MLCC_LOG
    for setting in '-u HOME' HOME=/proc/none 'HOME=/dev/null MLCC_LOG=/proc/none' TMPDIR=/proc/none '-u PATH'; do
        rm -f loops.o
        # shellcheck disable=SC2086 # one or two words
        is "$(status_of env $setting "$build/bin/mlcc" -O2 -c loops.c)" 0
        not test -s "$top/err"
        cmp want.o loops.o
    done
    is "$(status_of fakeroot mlcc -O2 -c loops.c)" 0
    not test -s "$top/err"
    cmp want.o loops.o
)
(
    only gcc
    claim 'by default the cache and the feedback go to their XDG folders'
    unset MLCC_DIR
    mlcc -O2 -c loops.c
    test -s "$HOME/.cache/mlcc/decisions-v1/data.mdb"
    test -s "$HOME/.local/state/mlcc/feedback/inbox"
    XDG_CACHE_HOME=$top/c XDG_STATE_HOME=$top/s mlcc -O2 -c loops.c
    test -d "$top/c/mlcc/decisions-v1"
    test -d "$top/s/mlcc/feedback"
)
(
    only gcc
    claim 'the wrapper needs no library but the C one, and no locale'
    needs_plain_build
    needs_static_libelf
    is "$(objdump -p "$build/bin/mlcc" | awk '$1 == "NEEDED" { print $2 }')" libc.so.6
    nm -D "$build/bin/mlcc" >imports
    not grep setlocale imports
)
(
    claim 'a missing, truncated, damaged or newer model means a plain compile, and doctor says why'
    model=$build/share/mlcc/bundled.model
    head -c 5000 "$model" >truncated
    cp "$model" damaged
    printf 'damage' | dd of=damaged bs=1 seek=9000 conv=notrunc
    cp "$model" newer
    printf '\011' | dd of=newer bs=1 seek=12 conv=notrunc
    for case in 'missing:No such file' truncated:truncated 'damaged:is damaged' 'newer:version 9' 'loops.h:not an mlcc model'; do
        export MLCC_MODEL="$PWD/${case%%:*}"
        same -O2 -c loops.c
        all_identical
        has "$MLCC_LOG" "${case#*:}"
        is "$(status_of mlcc doctor)" 1
        has "$top/out" "${case#*:}"
        has "$top/out" "remove the 'model' setting"
    done
    is "$(count fallback_reasons.bad_model)" 5
)
(
    claim 'a jobserver FIFO is handed on, and nothing outlives the call'
    unroll_all
    mkfifo tokens
    script observer "echo \"\$MAKEFLAGS\" >>'$top/seen'; exec $REAL_CC \"\$@\""
    export MAKEFLAGS="-j2 --jobserver-auth=fifo:$PWD/tokens"
    # The pipe closes only when no process holds it.
    LEFT_BEHIND=$top mlcc observer -O2 -c loops.c 2>&1 | timeout 60 cat
    is "$(sort -u "$top/seen")" "$MAKEFLAGS"
    is "$(grep -lsa "LEFT_BEHIND=$top" /proc/[0-9]*/environ)" ''
    is "$(count units_changed)" 1
)
(
    only gcc
    claim "a build's own libraries and a locale with a decimal comma change no decision"
    needs_static_libelf
    cp "$tests"/../examples/demo/*.[ch] .
    mlcc -O2 -c signal.c -o want.o
    mkdir libraries locales
    for name in elf.so.1 lmdb.so.0 xxhash.so.0 tree-sitter.so.0 capstone.so.4; do echo junk >libraries/lib$name; done
    localedef -i de_DE -f UTF-8 locales/de_DE.UTF-8 || skip 'there are no locale sources'
    LOCPATH=$PWD/locales LC_ALL=de_DE.UTF-8 LD_LIBRARY_PATH=$PWD/libraries MLCC_RECACHE=1 mlcc -O2 -c signal.c
    cmp want.o signal.o
    is "$(count units_changed)" 2
)
finish
