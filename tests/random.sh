# shellcheck shell=sh
# Random decisions, and random programs to try them on. Shared by the tests and the benchmarks.

# nth NUMBER WORD...: the word at that place, counting from 0 and wrapping around.
nth() {
    shift $(($1 % ($# - 1) + 1))
    echo "$1"
}

# draw SEED FAMILY: a line of a plan for each function on stdin, with about eight flags and up to 40 passes.
# Half of the lines ask for an AVX2 version.
draw() {
    topic=flags
    [ "$2" = gcc ] || topic=clang-flags
    { mlcc help $topic | sed 's/^/knob /' && mlcc help passes | grep " $2" | sed 's/^/pass /' && sed 's/^/name /'; } |
        awk -v seed="$1" -v family="$2" 'function below(n) { return int(rand() * n) }
            BEGIN { srand(seed) }
            $1 == "knob" { knobs[knob_count++] = substr($0, 6) }
            $1 == "pass" && $2 != "stock" { passes[pass_count++] = $2 }
            $1 == "name" {
                line = "*:" substr($0, 6) " ="
                if (below(2)) line = line (family == "gcc" ? " -fvect-cost-model=dynamic" : "") " -fdispatch=avx2"
                for (i = 0; i < knob_count; i++)
                    if (below(knob_count) < 8) line = line " " choices[1 + below(split(knobs[i], choices))]
                steps = 1 + below(40)
                stock = below(2 * steps)
                for (i = 0; i < steps; i++)
                    line = line (i ? "," : " --passes=") (i == stock ? "stock," : "") passes[below(pass_count)]
                if (family == "gcc" && !below(3))
                    line = line sprintf(" --schedule-network=path>priority:%d,load>priority:%d,store>priority:%d",
                        below(250) - 125, below(250) - 125, below(250) - 125)
                print line
            }'
}

# differ SEED COMPILER [defaults | size]: builds Csmith's program in the current folder, plainly and with random
# decisions, or with those of the bundled model. For `size` the level is always -Os. A program for Thumb-2 runs under qemu,
# which may not be allowed to map the lowest addresses.
# Prints "same", "different", or "endless" if the program does not finish and so can judge nothing.
differ() {
    differ_route=${3:-random}
    level=$(echo -O2 -Os -O2 -O3 -O1 | cut -d ' ' -f $(($1 % 5 + 1)))
    [ "$differ_route" != size ] || level=-Os
    emulator=
    case $2 in arm-*) emulator=qemu-arm level="$level -march=armv7ve -mthumb --specs=rdimon.specs -Wl,-Ttext-segment=0x100000" ;; esac
    # Otherwise most of a program ends up in main().
    [ $(($1 / 5 % 3)) -eq 0 ] || level="$level -fno-inline"
    csmith --seed "$1" --max-funcs 8 --no-argc --concise >random.c
    # shellcheck disable=SC2086 # a list of options
    set -- "$1" "$2" -w $level -I/usr/include/csmith random.c
    differ_seed=$1
    shift
    "$@" -o plain
    prlimit --cpu=1 $emulator ./plain >plain.out 2>&1 || {
        echo endless
        return
    }
    if [ "$differ_route" != random ]; then
        : >mlcc.plan
        MLCC_PLAN=none mlcc "$@" -o decided
    else
        { echo main && grep -o 'func_[0-9]*' random.c | sort -u; } | draw "$differ_seed" "${1%%-*}" >mlcc.plan
        MLCC_PLAN=$PWD/mlcc.plan MLCC_MODEL=none MLCC_EFFORT=quick mlcc "$@" -o decided
    fi
    if prlimit --cpu=20 $emulator ./decided >decided.out 2>&1 && cmp -s plain.out decided.out; then
        echo same
    else
        # C11 lets a compiler drop an endless loop that does nothing, and Clang's plain build may have.
        "$@" -O0 -o literal
        # Only the limit's SIGKILL shows such a loop.
        if prlimit --cpu=20 $emulator ./literal >literal.out 2>&1 || [ $? -ne 137 ]; then
            echo different
        else
            echo endless
        fi
    fi
}
