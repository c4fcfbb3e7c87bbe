#!/bin/sh
# mlcc report, as a browser shows it.
. "$(dirname "$0")/../lib.sh"
. "$(dirname "$0")/../tuning.sh"

# render PAGE: headless Chromium lays it out, and a script added to a copy writes what it finds to `seen`.
render() {
    needs chromium
    sed '/Content-Security-Policy/d' "$1" >"$top/probed.html"
    cat >>"$top/probed.html" <<'END'
<script>
const all = selector => [...document.querySelectorAll(selector)];
const outside = (part, picture) => {
    const a = part.getBoundingClientRect(), b = picture.getBoundingClientRect();
    return a.left < b.left - 1 || a.right > b.right + 1 || a.top < b.top - 1 || a.bottom > b.bottom + 1;
};
document.body.textContent = '\n' + encodeURIComponent(JSON.stringify({
    text: Object.fromEntries(all('section').map(it => [it.id, it.innerText])),
    marks: Object.fromEntries(all('section').map(it => [it.id, it.querySelectorAll('rect, circle').length])),
    clipped: all('.plot').flatMap(plot => [...plot.querySelectorAll('text, rect, circle')].filter(it => outside(it, plot))).length,
    foreign: all('img, iframe, link, object, [src], [href], [onerror]').length + all('script').length - 1,
    scrolls: document.documentElement.scrollWidth > innerWidth,
})) + '\n';
</script>
END
    [ "$(id -u)" -ne 0 ] || set -- "$1" --no-sandbox
    shift
    chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
        --disable-component-update --disable-sync --user-data-dir="$top/browser" --window-size=1200,900 "$@" \
        --dump-dom "file://$top/probed.html" | grep '^%7B' | perl -pe 's/%(..)/chr hex $1/ge' >"$top/seen"
    is "$(seen '[.clipped, .foreign, .scrolls]')" '[0,0,false]'
}

seen() {
    jq -rc "$1" "$top/seen"
}

# shows SECTION TEXT
shows() {
    seen ".text[\"$1\"]" >"$top/section"
    has "$top/section" "$2"
}

(
    claim 'with nothing measured, it says what to run, and shows the bundled model'
    mlcc report
    has mlcc-report.html 'mlcc tune --build'
    has mlcc-report.html 'mlcc run --'
    has mlcc-report.html 'the lasso learner'
    is "$(status_of mlcc report -o missing/page.html)" 1
    has "$top/err" "cannot write 'missing/page.html'"
    mkfifo pipe
    is "$(status_of mlcc report -o pipe)" 1
    test -p pipe
)
(
    claim "it shows a tune's verdict, functions, progress and frontier, and the model's history"
    project
    tune --no-pgo
    won
    is "$(reported '.functions[0] | 1 < .low and .low < .speedup and .speedup < .high')" true
    small_start none
    retrain --seed 1
    mlcc report -o page.html
    render page.html
    shows verdict "$(reported '.low, .high' | xargs printf '%.3f to %.3f')"
    shows time "$(reported '.hotspots[0].name')"
    shows functions "$(reported '.functions[0].flags[0]')"
    shows functions "$(reported '.functions[0] | .low, .high' | xargs printf '%.2f to %.2f')"
    shows history promoted
    dots=$(($(reported '.candidates | length') + 2))
    test $dots -gt 3
    is "$(seen '.marks | [.progress, .frontier, .["gain-features"], .["heat-features"]]')" "[$dots,$dots,10,10]"

    (cd "$top/plain" && mlcc report -o -) | grep 'No tune yet'
    sed -i 's/"version": 1/"version": 2/' "$MLCC_DIR"/summaries/tune-*
    is "$(status_of mlcc report)" 0
    has "$top/err" 'later version'
)
(
    claim "it shows a profile's hottest functions, and how much of it the latest build had"
    project
    profile
    mlcc report -o page.html
    render page.html
    shows profile blend
    shows profile "from runs of $(reported .functions_run) of $(reported .functions) functions"
    shows profile '100.0% of the profiled run time'
)
(
    claim 'after a run it shows the hot functions, whose names and paths stay text'
    name='<img src=x onerror=alert(1)>&amp;"'
    mkdir "$name"
    cd "$name"
    cat >"$name.cc" <<'END'
template <class T> __attribute__((noinline)) T script(T n) { volatile T t = 0; while (n--) t = t + n; return t; }
struct iframe { long n; };
template <class T> __attribute__((noinline)) long spin(T it) { volatile long t = 0; while (it.n--) t = t + 1; return t; }
int main() { spin(iframe{200000000}); script(100000000L); }
END
    plan '*:* = -funroll-loops'
    mlc++ -O2 -c "$name.cc" -o spin.o
    mlc++ spin.o -o spin
    mlcc run ./spin
    mlcc report -o page.html
    render page.html
    shows functions 'spin<iframe>'
    shows functions "$name.cc"
    shows functions -funroll-loops
)
finish
