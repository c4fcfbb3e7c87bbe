# shellcheck shell=sh
# Builds of code that handles secrets, in the current folder. Shared by the test and the benchmark,
# which also source random.sh.

# secrets_build ROUTE COMPILER LEVEL RUN SOURCE...: makes ./app from the sources and driver.obj, with
# $CPPFLAGS. ROUTE is plain, default, profile, or the seed of a tune's random candidate. RUN is the
# workload for the profile.
secrets_build() (
    route=$1 compiler=$2 level=$3 run=$4
    shift 4
    rm -rf objects app mlcc.plan mlcc.profile
    mkdir objects
    unset MLCC_PLAN
    [ "$route" = plain ] || compiler="mlcc $compiler"
    {
        objects=
        for source; do
            object=objects/$(echo "$source" | tr / _).o
            objects="$objects $object"
            printf '%s: %s\n\t%s\n' "$object" "$source" "$compiler $level -w ${CPPFLAGS:-} -c \$< -o \$@"
        done
        printf 'app: %s\n\t%s\n' "$objects" "$compiler $level -rdynamic \$^ driver.obj -o \$@"
    } >Makefile
    : >mlcc.conf
    case $route in
    profile) mlcc profile --lto --build 'make -s app' --run "$run" >profile.log 2>&1 ;;
    plain | default) make -s app ;;
    *)
        secrets_candidate "$route" "${compiler#mlcc }" >mlcc.plan
        MLCC_EFFORT=quick make -s app
        ;;
    esac
)

# secrets_candidate SEED COMPILER: a plan with random decisions for the functions on stdin, and at
# times with inlining settings or LTO.
secrets_candidate() {
    case $(($1 % 4)):$2 in
    1:gcc*) echo '* = --param=max-inline-insns-auto=200 --param=early-inlining-insns=40' ;;
    1:*) echo '* = -finline-threshold=1000' ;;
    2:*) echo '* = -flto' ;;
    esac
    draw "$1" "${2%%-*}"
}

routines_in() {
    sed -n 's/^ROUTINE(\(.*\))$/\1/p' "$@" | sort
}

# routine_leaks ROUTE COMPILER LEVEL: the names of the routines in this folder's sources that leak.
routine_leaks() {
    names=$(routines_in selects.c idioms.c)
    [ -f driver.obj ] || gcc -O1 -c driver.c -o driver.obj
    echo "$names" | secrets_build "$@" "./app $(echo "$names" | xargs)" selects.c elsewhere.c idioms.c || return
    # shellcheck disable=SC2086 # a list of names
    valgrind -q --log-file=valgrind.log ./app $names
}
