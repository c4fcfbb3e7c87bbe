# shellcheck shell=sh
# What mlcc changes in four real projects.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/real_projects.sh"

code_of() {
    objdump -d --no-show-raw-insn --no-addresses "$1" | sed -n "/^<$2[.>]/,/^\$/{s/<.*//;/nop/d;p}"
}

# Prints how many objects have functions with different decisions, how many functions have a decision,
# and how many of those have other machine code than in the plain build.
survey() {
    mixed=0 decided=0 different=0
    find . -name '*.o' >"$work/objects"
    while read -r object; do
        mlcc explain --json "$object" >"$work/explained" 2>/dev/null || continue
        kinds=$(jq '[.functions[].flags | select(length > 0)] | unique | length' "$work/explained")
        [ "$kinds" -lt 2 ] || mixed=$((mixed + 1))
        for name in $(jq -r '.functions[] | select(.flags != []) | .name' "$work/explained"); do
            decided=$((decided + 1))
            [ "$(code_of "$object" "$name")" = "$(code_of "$tree.plain/$object" "$name")" ] ||
                different=$((different + 1))
        done
    done <"$work/objects"
    echo "$mixed $decided $different"
}

measure() (
    tree=$work/$1
    rm -rf "$MLCC_DIR" "$tree.plain"
    quietly corpus input "$1" "$BENCH_WORK"
    plain=$(build "$1" cc)
    mv "$tree" "$tree.plain"
    wrapped=$(build "$1" mlcc)
    [ "$wrapped" = "$plain" ] || die "$1 gives other output through mlcc"
    cold=$(objects_checksum "$tree")
    counts=$(mlcc stats --json | jq -r '"\(.compiles) \(.fallbacks)"')
    functions=$(cd "$tree" && survey)
    [ "${functions##* }" -gt 0 ] || die "mlcc changed no function of $1"
    build "$1" mlcc >/dev/null
    [ "$(objects_checksum "$tree")" = "$cold" ] || die "$1: the warm build's objects differ"
    echo "$counts $functions"
)

for program in $real_projects; do
    row "$program" measure "$program"
done >"$work/table.$$"
table Project compiles fall-backs 'files with differing decisions' 'functions with a decision' \
    'with other code than plain' <"$work/table.$$"
