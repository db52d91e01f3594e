#!/usr/bin/env bash
# The table of handouts/stage11-hopper.md. It builds stage 11's expert with its ideas switched on
# one by one, and checks and times each version. It needs an H100 or H200. Run it from the kit's root:
#
#   bash tests/benchmarks/gemm_steps.sh
set -euo pipefail
work=build/gemm_steps record=build/release/bin/record

# A name, and then the numbers of `Wide` in reference/expert/stage11/warpgroups.cuh.
#      name     COLUMNS SLOTS BLOCKS BAND HELD STAYS
steps='wgmma    128     2     1      1    0    false
       ring     128     4     1      1    0    false
       wide     256     4     1      1    0    false
       staying  256     4     1      1    0    true
       bands    256     4     1      16   0    true
       clusters 256     4     2      8    0    true
       held     256     4     2      8    80   true'

list_rows() {
    printf '%s\t11\thgemm_mma\tN=%s\n' "$1" 4096 "$1" 8192
}

make -s -j"$(nproc)" $record
rm -rf $work && mkdir -p $work
{
    list_rows reference
    while read -r name columns slots blocks band held stays; do
        mkdir "$work/$name" && cp -R reference/expert/stage{4,11} "$work/$name"
        cat >"$work/$name/stage11/kernel.cu" <<END
#include "kernel.h"
constexpr int WARP = 32;
#include "hopper.cuh"
#include "warpgroups.cuh"
struct Step {
    static constexpr int COLUMNS = $columns, SLOTS = $slots, BLOCKS = $blocks, BAND = $band;
    static constexpr int HELD = $held, STAYS = $stays;
};
void hgemm_mma(const half *a, const half *b, float *c, int m, int n, int k) {
    by_warpgroups::launch<Step>(a, b, c, m, n, k);
}
END
        list_rows "$work/$name"
    done <<<"$steps"
    list_rows reference/vendor
} >$work/rows.tsv

$record build $work/rows.tsv 2>$work/log
$record time $work/rows.tsv >$work/results.tsv 2>>$work/log
awk -F '\t' '
    NR == FNR { solution[NR] = $1; size[NR] = substr($4, 3); rows = NR; next }
    FNR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
    $at["verdict"] == "pass" { ms[$1, $at["case"]] = $at["ms"]; device = $at["device"] }
    END {
        print device
        for (row = 1; row <= rows; row++) {
            n = size[row]; time = ms[solution[row], n "x" n "x" n]
            printf "%-26s %d  ", solution[row], n
            if (time) printf "%.4f ms  %3.0f TFLOP/s\n", time, 2 * n ^ 3 / time / 1e9
            else { print "failed: see " FILENAME; failed = 1 }
        }
        exit failed
    }' $work/rows.tsv $work/results.tsv
