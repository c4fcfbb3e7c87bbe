# Counts words, rewrites lines and does some arithmetic.
{
    for (i = 1; i <= NF; i++)
        count[$i]++
    if ($0 ~ /[a-z]+->[a-z]+/)
        arrows += gsub(/->/, ".")
    width += length($0) * 0.5 + index($0, "=")
    last[NR % 1000] = substr($1, 2, 5) toupper($NF)
}
END {
    n = asorti(count, words)
    for (i = 1; i <= n; i += 50)
        printf "%s %d\n", words[i], count[words[i]]
    print arrows, width, last[7]
}
