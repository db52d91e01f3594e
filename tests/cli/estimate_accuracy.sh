#!/usr/bin/env bash
# Holds the time model to times that were recorded on GPUs: its error, the order of the handouts'
# steps, and its advice. It takes one case of each step on an H200, and every case of the
# kernels that were kept aside on an H100. tests/benchmarks/accuracy.sh takes all the rows.
# long
. tests/cli/lib.sh
bash common/make/find_nvcc.sh >/dev/null || skip 'estimates need nvcc'
new_kit
gpu=NVIDIA-H200 rows=$TMP/rows.tsv estimated=$TMP/estimated.tsv

# Three kernels with one plain waste each. The first advice must name it.
wastes='stage4/spilled_sums N=1024 spills
stage4/double_sums N=1024 floats
stage5/malloc_between_layers BATCH=10000 allocation'

bash tests/speeds/recorded.sh $gpu build/speeds >"$TMP/all.tsv"
awk -F '\t' '
    NR == FNR { is_step[$1, $4, $5] = 1; if ($6) cases[$1, $6] = $6; next }
    { kernel = $5; sub(/.*\//, "", kernel); is_wanted = 0 }
    ($2, kernel, $3) in is_step {
        for (key in cases) is_wanted += key == $2 SUBSEP cases[key] && index($4 " ", cases[key] " ")
    }
    is_wanted' tests/speeds/steps.tsv "$TMP/all.tsv" >"$rows"
while read -r kernel settings _; do
    grep -P "\t$settings .*\t$kernel\t" "$TMP/all.tsv" >>"$rows"
done <<<"$wastes"
bash tests/speeds/estimate.sh $gpu <"$rows" >"$estimated" 2>"$OUTPUT" || fail 'the estimates failed'
equal "$(wc -l <"$estimated")" "$(wc -l <"$rows")"

succeeds awk -f tests/speeds/steps.awk tests/speeds/steps.tsv "$estimated"
says "the advice at $(awk -F '\t' 'NR > 1 && $7' tests/speeds/steps.tsv | wc -l) steps"
while read -r kernel _ advice; do
    equal "$(awk -F '\t' -v kernel="$kernel" '$5 == kernel { print $13 }' "$estimated")" "$advice"
done <<<"$wastes"

# The renderer that tries every circle at every pixel was measured at 27 times the reference's time.
equal "$(awk -F '\t' '$2 == 6 { ms[$5] = $8 }
    END { print (ms["stage6/step2_per_pixel"] > 15 * ms["reference"]) }' "$estimated")" 1

# Stages 0 to 6 together, the second assignment, and the kernels that were kept aside.
awk -F '\t' -v OFS='\t' '$6 == "reference" { $6 = "open" } 1' "$estimated" >"$rows"
gpu=NVIDIA-H100-80GB-HBM3
bash tests/speeds/recorded.sh $gpu build/speeds | awk -F '\t' '$6 == "held_out"' |
    bash tests/speeds/estimate.sh $gpu >>"$rows" 2>"$OUTPUT" || fail 'the estimates failed'
succeeds build/release/bin/accuracy <"$rows"
equal "$(awk 'NR > 1 && ($1 == "second" ? $3 > 15 : $3 > 10 || $4 > 25 || $5 >= 2)' "$OUTPUT")" ''
says open second held_out

# A students' copy has only the stored figures of the reference, so they must be this model's.
for card in reference/cards/*.txt; do
    succeeds make estimate STAGE=2 RECORD=1 CARD="$card"
done
for stored in reference/estimates/*.tsv; do
    equal "$(cells "$stored" model_hash | distinct)" "$(cells "$ROOT/$stored" model_hash | distinct)"
done
