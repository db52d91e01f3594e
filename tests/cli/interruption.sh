#!/usr/bin/env bash
# Ctrl-C, and two commands at once.
. tests/cli/lib.sh
make_without_nvcc
new_kit

workers() {
    for process in $(pgrep -x worker); do
        [ "$(readlink "/proc/$process/cwd")" != "$PWD" ] || echo "$process"
    done
}

set -m # as at a terminal: a job has its own process group, and does not ignore SIGINT
cp tests/faulty/stage2/harness_host_loop.cu stages/stage2/kernel.cu
for signal in INT KILL; do
    make stage2 BACKEND=sim CHECK_SECONDS=100 >"$OUTPUT" 2>&1 &
    for _ in {1..600}; do [ -z "$(workers)" ] || break; sleep 0.1; done
    [ -n "$(workers)" ] || fail "the worker never started"
    kill -$signal -- -$!
    status=0
    wait $! || status=$?
    equal $status $((128 + $(kill -l $signal))) # the signal ended it, and not the time limit
    for _ in {1..50}; do [ -n "$(workers)" ] || break; sleep 0.1; done
    equal "$(workers)" ''
done
set +m

cp reference/stage2/kernel.cu stages/stage2/kernel.cu
touch common/text.c # so that both have to rebuild the kit as well
make stage2 BACKEND=sim >"$TMP/first" 2>&1 &
succeeds make grade STAGES='2 3' BACKEND=sim
wait $! || fail "the first command failed: $(cat "$TMP/first")"
equal "$(cells results/latest.tsv verdict stage=2 | distinct)" pass
equal "$(cells results/latest.tsv verdict stage=3 | distinct)" todo
equal "$(cells results/latest.tsv case stage=2 kind=check | sort | uniq -d)" ''
