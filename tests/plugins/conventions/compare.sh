# shellcheck shell=sh disable=SC2154
# Compares plain and mlcc builds of the programs of tests/helpers/convention_program.c, in a folder that has the
# other files of this one. Shared by the test and the benchmark, which also source random.sh and set
# convention_program to the generator's path. The numbers of choices are coprime, so seeds cross them all.

convention_options() {
    echo "$(nth "$1" -O2 -Os) $(nth "$1" -g -flto '-mgeneral-regs-only -mno-red-zone' -fPIC \
        '-fno-omit-frame-pointer -ffunction-sections' '-fstack-protector-all -fstack-clash-protection' -fno-inline)"
}

convention_route() {
    nth "$1" model bold profile bold profile-lto
}

# convention_makefile PROGRAM COMPILER OPTIONS: the makefile that builds it from subject.c.
convention_makefile() {
    printf '%s: %s.o\n\t%s\n' "$1" "$1" "$2 $3 \$< driver.obj -lstdc++ -Wl,-z,now -o \$@"
    printf '%s.o: subject.c\n\t%s\n' "$1" "$2 $3 -w -fexceptions -x $language -c \$< -o \$@"
}

convention_bold_plan() {
    case $1:$2 in
    *:clang*) echo '*:* = -fdispatch=avx2 -funroll-loops' ;;
    *-Os*) echo '*:* = -Oz -freassign-registers -fmachine-outline -fplace-blocks -frebase-addresses -fchain-branches -fexchange-registers' ;;
    *) echo '*:* = -fdispatch=avx2 -fvect-cost-model=dynamic -funswitch-loops -fpeel-inner-loops' ;;
    esac
}

# convention_differ SEED COMPILER: leaves the programs `plain` and `decided`, and prints one word: "same",
# "results" or "unwinding" for what differs, or "refused" if the plain compiler cannot build it, or its result varies.
convention_differ() (
    options=$(convention_options "$1") language=$(nth "$1" c++ c c++)
    integer=$(echo "$options" | sed -n 's/.*general-regs-only.*/integer/p')
    [ "${2%%-*}" != gcc ] || checks=-fchecking
    [ -f driver.obj ] || g++ -O1 -w -c driver.cc -o driver.obj
    rm -rf plain plain.o decided decided.o mlcc.plan mlcc.profile
    : >mlcc.conf
    unset MLCC_PLAN
    "$convention_program" "$1" "$2" ${integer:+"$integer"} >subject.c
    { convention_makefile plain "$2" "$options" && convention_makefile decided "mlcc $2" "$options ${checks:-}"; } >Makefile
    { make -s plain && ./plain >plain.out && ./plain | cmp -s - plain.out && ./plain steps >plain.lost; } 2>plain.log || {
        echo refused
        return
    }
    case $(convention_route "$1") in
    model) make -s decided ;;
    bold) convention_bold_plan "$options" "$2" >mlcc.plan && MLCC_EFFORT=quick make -s decided ;;
    profile) mlcc profile --build 'make -s decided' --run ./decided ;;
    profile-lto) mlcc profile --lto --build 'make -s decided' --run ./decided ;;
    esac >decided.log 2>&1 || :
    if ! ./decided 2>&1 | cmp -s - plain.out; then
        echo results
    elif ! lost=$(./decided steps) || [ "$lost" -gt "$(cat plain.lost)" ]; then
        echo unwinding
    else
        echo same
    fi
)
