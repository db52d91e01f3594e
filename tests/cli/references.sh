#!/usr/bin/env bash
# The kit's own solutions pass every case, with no warning, and speed is never given a number.
# This is the source engine. The parts for tensor cores need the compiled one: see tests/compiled.sh.
# long
. tests/cli/lib.sh
results=$TMP/results.tsv

# passes SOLUTION SETTING...
passes() {
    FLAVOUR=release succeeds grade BACKEND=sim RESULTS="$results" SOLUTION="$1" "${@:2}"
    never_says 'The compiler warns'
    equal "$(cells "$results" verdict | distinct)" pass
    has_no_remarks "$1" "$results"
    for column in ms reference_ms speed_points; do
        equal "$(cells "$results" $column | distinct)" ''
    done
    equal "$(cells "$results" points | total)" "$(cells "$results" max_points | total)"
}

for solution in reference reference/expert; do
    passes $solution \
        STAGES="$(find $solution -maxdepth 1 -name 'stage*' ! -name 'stage1[12]' -printf '%f ')"
    equal "$(cells "$results" unmeasured_points stage=2 | total)" 4
done
passes reference STAGE=12 PART=softmax
passes reference STAGE=12 PART=attention_fused
