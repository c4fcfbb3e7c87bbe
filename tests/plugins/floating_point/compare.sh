# shellcheck shell=sh
# Compares plain and mlcc builds of random floating-point programs. Shared by the test and the
# benchmark, which also source random.sh and set float_program to the generator's path.

# float_options SEED COMPILER: the user's options. None of them lets mlcc change a result.
float_options() {
    case $2 in
    gcc*) set -- "$1" -mfpmath=387 ;;
    *) set -- "$1" -ffp-contract=fast ;;
    esac
    fused=-march=x86-64-v3
    grep -qw avx2 /proc/cpuinfo || fused=-O2
    nth "$1" -O2 "-O2 $fused" -O3 "-O2 $fused -ffp-contract=off" '-O2 -fno-math-errno -fopenmp-simd' -Os \
        "-O3 $fused -fno-math-errno -fno-trapping-math" -O1 "-O2 $fused $2" '-O2 -frounding-math' '-O2 -flto'
}

# float_route SEED: how decisions reach the program. The counts of routes and of options are coprime.
float_route() {
    nth "$1" model random bold no-plugin random file
}

# float_plan SEED COMPILER ROUTE: prints the plan.
float_plan() {
    case $2 in
    gcc*)
        bold='-fvect-cost-model=dynamic -funroll-loops -fpeel-loops -fpeel-inner-loops -funswitch-loops -fsplit-loops -fsplit-paths'
        bold="$bold -ftree-partial-pre -fpredictive-commoning --param=max-completely-peel-times=64 --param=max-completely-peeled-insns=1500"
        inlining=$(nth $(($1 / 6)) '--param=early-inlining-insns=40 --param=max-inline-insns-auto=200' -fprofile-use -flto)
        ;;
    *)
        bold=$(nth $(($1 / 6)) -funroll-loops -fno-unroll-loops -funroll-loops '-fvectorize-width=4 --passes=licm,gvn,stock' -Oz)
        inlining=$(nth $(($1 / 6)) -finline-threshold=75 -flto -finline-threshold=2500)
        ;;
    esac
    bold="$bold -fdispatch=avx2"
    case $3 in
    random) grep -ho '[a-z_]*\(kernel\|helper\)[0-9]' kernels.c | sort -u | draw "$1" "${2%%-*}" ;;
    file) printf '%s\n' "* = $inlining" "*:* = $bold" ;;
    *) echo "*:* = $bold" ;;
    esac
}

# float_build PROGRAM COMMAND...
float_build() {
    program=$1
    shift
    objects=
    for source in kernels outer; do
        [ -f $source.c ] || continue
        "$@" -c $source.c
        objects="$objects $source.o"
    done
    # Clang is slow to start, so it links only what needs it.
    echo "$*" | cat - mlcc.plan 2>/dev/null | grep -q -e -flto || set -- gcc
    # shellcheck disable=SC2086 # one or two objects
    "$@" $objects driver.o -lm -o "$program"
}

# float_differ SEED COMPILER: builds a program in the current folder as `plain` and as `decided`, and
# prints "same" or "different". The folder must have driver.o.
float_differ() (
    set -e
    # shellcheck disable=SC2154 # the caller's
    "$float_program" "$1"
    route=$(float_route "$1")
    rm -rf mlcc.plan mlcc.profile
    export MLCC_PLAN=none MLCC_RECACHE=1
    if [ "$route" != model ]; then
        float_plan "$1" "$2" "$route" >mlcc.plan
        export MLCC_PLAN="$PWD/mlcc.plan" MLCC_MODEL=none MLCC_EFFORT=quick
    fi
    [ "$route" != no-plugin ] || export MLCC_PLUGIN=none
    # shellcheck disable=SC2046 # several options
    set -- "$2" -w $(float_options "$1" "$2")
    float_build plain "$@"
    if grep -qs -e -fprofile-use mlcc.plan; then
        # It fails if no source may have a profile, and the plan then has none to use.
        mlcc profile --clean 'rm -f decided' --run './decided >/dev/null' \
            --build "mlcc $* kernels.c $([ ! -f outer.c ] || echo outer.c) driver.o -lm -o decided" >profile.out 2>&1 ||
            grep -q 'no source could be instrumented' profile.out
    fi
    float_build decided mlcc "$@"
    ./plain >plain.out
    if ./decided >decided.out && cmp -s plain.out decided.out; then echo same; else echo different; fi
)
