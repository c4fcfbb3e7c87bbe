#!/bin/sh
# Networks inside the compiler: choosing passes, and steering the scheduler.
# shellcheck disable=SC2154
. "$(dirname "$0")/../lib.sh"
identify_once gcc "$old_clang" clang-19

partly() {
    cat >partly.c <<'END'
int seen;
int partly(int a, int b, int c) { if (c) seen = a / b; else seen = 3; return a / b; }
int mixed(const int *p, int *q, int k)
{
    int a = p[0] * k, b = p[1] + k, c = p[2] ^ k, d = p[3] * 7;
    q[0] = a; q[1] = b * b;
    return c + d + (k << 3);
}
END
}

# with_networks COMPILER POLICY DEFAULT ROLE=LINKS...: a model with nothing but these, for speed.
with_networks() {
    mkdir -p "$top/data"
    "$build/helpers/policy_record" "$@" >>"$top/data/networks.feedback"
    mlcc-retrain --data "$top/data" --output "$top/model"
    export MLCC_MODEL="$top/model"
}

for compiler in gcc "$old_clang" clang-19; do
    case $compiler in
    gcc) loopy=lim other=dce ;;
    *) loopy=loop-rotate other=adce ;;
    esac
    (
        claim "$compiler: a network picks passes by the features, and its order gives the same object again"
        use $compiler
        plan "*:* = --order-network=after_stock>$other:8,loops>$loopy:64,bias>stock:100"
        same -O2 -g -Wall -c loops.c
        is "$(passes_of "$ran/loops.c" twice)" "stock,$other"
        order=$(passes_of "$ran/loops.c" sum)
        case $order in "stock,$loopy"*",$other"*) ;; *) fail "sum got $order" ;; esac
        is "$(explained "$ran/loops.c" sum '"\(.evolved) \(.flags)"')" 'true []'
        mlcc -O2 -c loops.c -o chosen.o
        is "$(passes_of loops.c sum)" "$order"
        mlcc explain loops.c >shown
        has shown "--passes=$order  (a network chose the order)"
        plan "loops.c:sum = --passes=$order" "loops.c:scale = --passes=$(passes_of loops.c scale)" \
            "loops.c:twice = --passes=stock,$other"
        mlcc -O2 -c loops.c -o fixed.o
        cmp chosen.o fixed.o
    )
    (
        claim "$compiler: the order ends at its cap, and the program is still right"
        use $compiler
        links=$(mlcc help passes | awk -v family="${compiler%-*}" '
            $1 != "stock" && ($2 == family || $3 == family) { printf "%sbias>%s:%d", n++ ? "," : "", $1, n }')
        plan "*:* = --order-network=$links"
        same -O2 loops.c main.c -o app
        is "$("$top/wrapped/app")" 2998000
        is "$(explained "$ran/loops.c" sum '.passes | "\(length) \(last)"')" '24 stock'
        is "$(count fallbacks)" 0
    )
done
(
    claim 'a network may stop before the stock sequence only in a function that calls nothing outside'
    partly
    echo 'void elsewhere(int); int caller(int n) { elsewhere(n); return n + 1; }' >>partly.c
    plan '*:* = --order-network=bias>dce:16,steps>stop:127'
    same -O2 -c partly.c
    changed partly.o partly
    is "$(passes_of "$ran/partly.c" partly)" dce
    is "$(passes_of "$ran/partly.c" caller)" dce,stock
)
(
    claim 'a network cannot pick a pass that the command line turns off'
    use "$old_clang"
    plan '*:* = --order-network=after_stock>loop-vectorize:32,after_stock>adce:16'
    mlcc -O2 -fno-vectorize -c loops.c
    is "$(passes_of loops.c sum | sed 's/\(,adce\)*$//')" stock
    has "$top/log" '3 changed'
)
(
    claim "the scheduler's network changes the order of the instructions, and not which they are"
    partly
    plan 'partly.c:mixed = --schedule-network=path>priority:-32,load>priority:-20,pressure>priority:-20'
    same -O2 -c partly.c
    changed partly.o mixed
    kept partly.o partly
    is "$(code_of "$top/wrapped/partly.o" mixed | sort)" "$(code_of "$top/plain/partly.o" mixed | sort)"
    mlcc -O2 -g -c partly.c
    is "$(code_of partly.o mixed)" "$(code_of "$top/wrapped/partly.o" mixed)"
    plan 'partly.c:mixed = --schedule-network=bias>priority:0'
    same -O2 -c partly.c
    identical partly.o
)
(
    claim "each of the scheduler's inputs has an effect, and the program stays right"
    (cd "$tests/../examples/demo" && cat demo.h signal.c words.c picture.c) | grep -v '"demo.h"' >both.c
    echo 'long mix(long *restrict to, const long *from, long a, long b)
        { to[0] = a; to[5] = b; to[9] = from[1] * a; return (a * b + from[2]) * (a ^ b) * from[3]; }
        double blend(long *n, double a, double b) { n[0] = n[1] * n[2] + n[3]; return a * b + a; }' >>both.c
    code_with() {
        plan "*:* = --schedule-network=$1"
        # The scheduler is freer before registers are allocated, and where branches are not fused.
        MLCC_EFFORT=quick mlcc -O2 -fschedule-insns -mtune=k8 -c both.c
        cksum <both.o
    }
    # Through a hidden node, since an input that is the same for a whole block would shift it all alike.
    others='bias>h1:16,path>h1:-16,h1>priority:127'
    without=$(code_with "$others")
    not test "$(code_with "${others%%,*},${others##*,}")" = "$without"
    for input in $(mlcc help networks | sed -n '/^--schedule/{n;s/.*bias path//p;}'); do
        [ "$(code_with "$input>h1:-64,$others")" != "$without" ] ||
            [ "$(code_with "$input>h1:64,$others")" != "$without" ] || fail "$input has no effect"
    done
    plan '*:* = --schedule-network=path>priority:-48,store>priority:100'
    for options in -O2 '-O2 -fschedule-insns' '-O2 -fselective-scheduling2' '-O2 -flto'; do
        # shellcheck disable=SC2086 # a list of options
        mlcc $options loops.c main.c -o app
        is "$(./app)" 2998000
    done
    is "$(count fallbacks)" 0
)
(
    claim "a model's networks follow the settings, and the classes of functions"
    with_networks "gcc-$(gcc -dumpversion)" order stock 'general=after_stock>dce:16' 'kernel=after_stock>lim:16' 'straight=after_stock>ccp:16'
    with_networks "gcc-$(gcc -dumpversion)" schedule general 'general=load>priority:-50'
    mlcc -O2 -c loops.c
    flags_of loops.c sum | grep -e '-funswitch-loops.*--schedule-network=load'
    chosen() {
        env "$@" mlcc -O2 -c loops.c
        echo "$(passes_of loops.c sum | cut -d , -f 2) $(passes_of loops.c twice) $(flags_of loops.c sum | grep -o -e '--s.*')"
    }
    is "$(chosen MLCC_ORDER=auto)" '  --schedule-network=load>priority:-50'
    is "$(chosen MLCC_SCHEDULE=stock)" '  '
    is "$(chosen MLCC_SCHEDULE=stock MLCC_ORDER=general)" 'dce stock,dce '
    is "$(chosen MLCC_SCHEDULE=stock MLCC_ORDER=classes MLCC_EFFORT=quick)" 'lim stock,ccp '
    is "$(chosen MLCC_ORDER=general MLCC_PLUGIN=none)" '  '
    is "$(chosen MLCC_ORDER=general MLCC_OBJECTIVE=size)" '  '
)
(
    claim 'the order that a network chose is cached by function, and gives the same code'
    with_networks "gcc-$(gcc -dumpversion)" order general 'general=after_stock>dce:16'
    # shellcheck disable=SC2016 # for the script
    on_attempt 'grep "^function" "/dev/fd/$MLCC_JOB_FD" | cut -f 2,3 >job'
    use flaky
    # With a profile of the user's, the decisions are made before the compile and so are in the job.
    mlcc -O2 -fprofile-use -w -c loops.c
    is "$(grep -c order-network job)" 3
    before=$(code_of loops.o sum)
    sed -i 's/2 \* value/5 * value/' loops.c
    mlcc -O2 -fprofile-use -w -c loops.c
    is "$(grep order-network job | cut -f 1)" twice
    is "$(grep -c 'passes=stock,dce' job)" 2
    is "$(explained loops.c sum '"\(.cached) \(.evolved)"')" 'true true'
    is "$(code_of loops.o sum)" "$before"
)
(
    claim 'a mistake in a network is named, and the compile is a plain one'
    plan '*:* = --order-network=bias>dce:16,lops>dce:3'
    same -O2 -c loops.c
    identical loops.o
    is "$(status_of mlcc doctor)" 1
    has "$top/out" "'lops>dce:3' is not a valid link"
)
finish
