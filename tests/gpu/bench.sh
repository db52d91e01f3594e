#!/usr/bin/env bash
# make bench times the expert beside the reference and the vendor, and make calibrate measures a card
# and records times that a students' copy is then scored against.
. tests/cli/lib.sh
results=$TMP/results.tsv
all_are_times() {
    awk '!($1 > 0) { bad = 1 } END { exit bad || NR == 0 }' || fail "not every row has $1"
}
new_kit

succeeds make bench STAGES=2 SIMULATE=0 RESULTS="$results"
says 'reference/expert on the' 'of floor' 'exclusive_scan N=40M'
equal "$(cells "$results" verdict | distinct)" pass
for column in ms reference_ms vendor_ms; do
    cells "$results" $column | all_are_times $column
done

# A kernel on tensor cores is measured against their peak, so it does not pass its floor.
succeeds make bench STAGES=11 PART=hgemm_tiled SIMULATE=0
equal "$(awk '$1 == "hgemm_tiled" { print ($NF + 0 > 0 && $NF + 0 < 100) }' "$OUTPUT" | distinct)" 1

rm -r reference/times reference/cards
succeeds make calibrate STAGES=2 SIMULATE=0
times=$(echo reference/times/*.tsv)
says "Recorded in $times" "Its rates are in $(echo reference/cards/*.txt)" 'the median error is'
never_says 'could not be measured'
cells "$times" ms | all_are_times ms
equal "$(cells "$times" replay | distinct)" ''

mv reference/stage2/kernel.cu stages/stage2
succeeds make stage2 BACKEND=gpu SIMULATE=0 RESULTS="$results"
equal "$(cells "$results" speed kind=scored | distinct)" scored
equal "$(cells "$results" reference_ms kind=scored | distinct)" "$(cells "$times" ms | distinct)"
