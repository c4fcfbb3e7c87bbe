# shellcheck shell=sh
# Csmith's random programs, plain against mlcc's defaults, and against random decisions and orders of passes.
# A program that comes out differently is kept with its plan, under BENCH_WORK.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/../random.sh"

batch=50

# measure COMPILER FIRST_SEED ROUTE: goes on until a batch of programs has been compared.
measure() (
    export MLCC_DIR="$work/$1-$2/store" MLCC_LOG="$work/$1-$2.log"
    rm -rf "$work/$1-$2"
    mkdir "$work/$1-$2"
    cd "$work/$1-$2"
    case $1 in arm-*) quietly mlcc doctor --build-plugin "$1" ;; esac
    seed=$2 compared=0 changed=0 endless=0 wrong=0
    while [ $compared -lt $batch ]; do
        seed=$((seed + 1))
        outcome=$(differ $seed "$1" "$3" 2>>errors)
        case $outcome in
        endless)
            endless=$((endless + 1))
            continue
            ;;
        different)
            wrong=$((wrong + 1))
            mkdir -p "$work/wrong/$1-$seed"
            cp random.c mlcc.plan "$work/wrong/$1-$seed"
            ;;
        esac
        compared=$((compared + 1))
        cmp -s plain decided || changed=$((changed + 1))
    done
    echo "$compared $endless $changed $(mlcc stats --json | jq -r '"\(.functions_changed) \(.fallbacks)"') $wrong"
)

# total COMPILER ROUTE BATCH...
total() {
    compiler=$1 route=$2
    shift 2
    for number; do
        row "$compiler-$route-$number" measure "$compiler" "${number}000" "$route"
    done >"$work/batches.$$"
    summed "$compiler $route" <"$work/batches.$$"
}

for compiler in ${BENCH_COMPILERS:-gcc clang-14 clang-19 arm-none-eabi-gcc}; do
    routes='defaults random'
    case $compiler in
    gcc) batches=$(seq 1 6) routes="$routes size" ;;
    arm-*) batches=$(seq 21 24) routes=size ;;
    clang-14) batches=$(seq 11 12) ;;
    *) batches=$(seq 16 17) ;;
    esac
    for route in ${BENCH_ROUTES:-$routes}; do
        # shellcheck disable=SC2086 # a list of numbers
        total "$compiler" $route ${BENCH_BATCHES:-$batches}
    done
done >"$work/table.$$"
table Compiler decisions 'programs compared' 'left out as endless' 'with other code' 'decisions applied' fall-backs \
    'wrong output' <"$work/table.$$"
