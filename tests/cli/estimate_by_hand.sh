#!/usr/bin/env bash
# The time model follows the machine code of the oldest and the newest encoding of jumps.
# long
. tests/cli/lib.sh
bash common/make/find_nvcc.sh >/dev/null || skip 'estimates need nvcc'
new_kit
card=reference/cards/NVIDIA-H200.txt

# takes KERNEL COUNT RATE: the kernel waits COUNT times for that latency of the card, and for little else.
takes() {
    local ratio
    ratio=$(awk -v kernel="$1" -v count="$2" -v rate="$3" '
        NR == FNR { value[$1] = $3; next }
        $1 == kernel && $2 ~ /^by_hand/ { print $3 * value["clock_mhz"] * 1e3 / count / value[rate] }
    ' $card "$OUTPUT")
    awk -v ratio="$ratio" 'BEGIN { exit !(ratio > 0.95 && ratio < 1.3) }' ||
        fail "$1 is estimated at $ratio times $2 of $3"
}

for architecture in 75 90; do
    sed "s/^architecture = 90/architecture = $architecture/" $card >"$TMP/card.txt"
    succeeds make estimate FILE=tests/estimates/by_hand.cu CARD="$TMP/card.txt"
    never_says rough
    for kernel in chain calls both_sides; do
        takes $kernel 100000 fma_cycles
    done
    takes ahead 1000 dram_cycles
done
