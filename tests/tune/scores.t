#!/bin/sh
# `mlcc tune` and `mlcc compare` by a metric that a workload prints, and on a server.
. "$(dirname "$0")/../lib.sh"
. "$(dirname "$0")/../tuning.sh"

# A benchmark that takes the same time on every build, and prints the simulated seconds of ./app
# through a format of awk's.
benchmark() {
    script benchmark "date +%N; SIMULATOR_BENCHMARK=1 ./app | awk '/^seconds/ { s += \$2 } END { $1 }'"
}

# The program as a server on loopback, in $serve, with its workload in $load.
server_project() {
    project
    sed -i 's/^int main(/static int serve(/' main.c
    cat >>main.c <<'END'
#include <arpa/inet.h>
#include <unistd.h>
int main(int argc, char **argv, char **environment)
{
    const struct sockaddr_in address = {AF_INET, htons(atoi(argv[argc - 1])), {htonl(INADDR_LOOPBACK)}};
    const int listener = socket(AF_INET, SOCK_STREAM, 0), yes = 1;
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    if (bind(listener, (const void *)&address, sizeof address) != 0 || listen(listener, 1) != 0)
        return perror("bind"), 1;
    for (int client; (client = accept(listener, NULL, NULL)) >= 0; close(client)) {
        if (getenv("DIE"))
            abort();
        dup2(client, 1);
        serve(1, argv, environment);
        fflush(stdout);
        dup2(2, 1);
    }
}
END
    port=$((20000 + $$ % 10000))
    serve="./app $port"
    script load "exec perl -MIO::Socket::INET -e 'print IO::Socket::INET->new(q(127.0.0.1:$port))->getline // die'"
}

(
    claim 'a benchmark that runs for a fixed time is tuned by its score, which the reports show'
    project
    benchmark 'printf "score: %.1f\nscore: %.1f\n", 1 / s, 4 / s'
    tune --stages functions --run benchmark --metric '^score: (\d+\.\d)' --higher
    won
    is "$(reported '.speedup > 3 and (.workloads[0].scores | .[0] > 19 and .[0] < 20.5 and .[1] > 60)')" true
    is "$(reported '[.checked, .metric.better, .method.runs] | tojson')" '[false,"higher","alternate"]'
    reported '.warnings[]' | grep 'unchecked.*--check'
    mlcc report -o page.html
    has page.html 'where higher is better: from'
    has page.html unchecked
)
(
    claim 'the direction of a metric counts, and a check makes the results checked'
    project
    benchmark 'printf "%f\n", s'
    tune --stages defaults --run benchmark --metric '^(0\.\d+)' --higher --check true
    is "$(reported '[.plan, .checked, .cause] | tojson')" '[null,true,"no gain"]'
    tune --stages defaults --run benchmark --metric '^(0\.\d+)' --lower
    won
)
(
    claim "Google Benchmark's times are used without being asked for"
    project
    benchmark 'print "Benchmark    Time   CPU   Iterations"; printf "BM_app/8   %.3f ms   %.3f ms   70\n", 1e3 * s, 1e3 * s'
    tune --stages defaults --run benchmark
    won
    is "$(reported '[.metric.pattern, .speedup > 3] | tojson')" '[null,true]'
)
(
    claim 'a metric that is missing, is no number or changes its count is named'
    project
    refused "'score: (.*)' matches nothing in what './app' prints, which ends: $("$top/plain/app" 120)" \
        --build make --run ./app --metric 'score: (.*)' --higher
    refused "matched 'high'" --build make --run './app; echo score: high' --metric 'score: (.*)' --higher
    refused 'printed 2 numbers for the metric, and before 1' --build make --run './app >>log; cat log' --metric '(\d+)' --lower
    refused 'no results of Google Benchmark' --build make --run ./app --lower
)
for launcher in '' "$build/helpers/deny unshare"; do
    (
        claim "a server is started for each run, measured, and stopped${launcher:+, also without namespaces}"
        needs_perf
        server_project
        tune --stages pgo --serve "$serve" --run load
        won
        is "$(reported '[.method.server, .method.clock, .speedup > 3, .hotspots[0].name] | tojson')" '[true,"cpu",true,"blend"]'
        [ -n "$launcher" ] || ! unshare -Urmn true || is "$(reported .method.runs)" paired
        not load
    )
done
unset launcher
(
    claim 'a port in use, a server that never gets ready and one that dies are each named'
    server_project
    make -s
    refused 'ended before it was ready: sh exited with status 3: oops' --build make --serve 'echo oops >&2; exit 3' --run load
    refused 'died under the workload' --build make --serve "DIE=1 $serve" --run load
    $serve &
    (refused "the server's port is in use" --build make --serve "$serve" --ready true --run load) || unnamed=yes
    kill $!
    is "${unnamed:-no}" no
    refused 'not ready after 10 s: its --ready command still fails' --build make --serve 'sleep 60' --ready false --run load
)
(
    claim 'mlcc compare goes by a metric, and compares servers, even ones that go into the background'
    server_project
    use_real_time
    make -s
    mlcc compare --json --blocks 2 --metric 'ops: ([\d,]+)' --higher 'echo ops: 1,000' 'echo ops: 2,000 >&2' >"$top/report"
    is "$(reported '[.speedup, .scores] | tojson')" '[2,[1000,2000]]'
    mlcc compare --json --blocks 2 --load load "$serve" "$serve &" >"$top/report"
    is "$(reported '.same_output and .seconds[0] > 0 and .seconds[1] > 0')" true
    is "$(status_of mlcc compare --load load "$serve" "DIE=1 $serve")" 1
    has "$top/err" 'died under the workload'
)
finish
