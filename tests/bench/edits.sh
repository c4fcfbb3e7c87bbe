# shellcheck shell=sh
# Which functions of a real source are decided again after each kind of edit. A function that is
# inlined everywhere has no decision, and is not counted.
. "$(dirname "$0")/lib.sh"

# after SED-SCRIPT: edits zlib's trees.c, compiles it, and prints what was decided afresh.
after() {
    sed -i "$1" trees.c
    mlcc -O2 -c trees.c
    mlcc explain --json trees.c | jq -r '[.functions[] | select(.size > 0)] | [.[] | select(.cached | not) | .name] as $fresh |
        "\(length) | \($fresh | length) | \(if ($fresh | length) == length then "all" else $fresh | join(", ") end)"'
}

rm -rf "$MLCC_DIR"
quietly corpus unpack zlib "$BENCH_WORK" "$work/zlib"
cd "$work/zlib"
table Edit functions 'decided afresh' which </dev/null
echo "| none: an empty cache | $(after '') |"
echo "| a comment that moves every line | $(after '1i /* a comment */') |"
echo "| a constant in the leaf bi_reverse | $(after 's/unsigned res = 0;/unsigned res = 0u;/') |"
