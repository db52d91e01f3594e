#!/usr/bin/env bash
# The experts give right answers on a GPU, also on the paths that the simulator never reaches.
. tests/cli/lib.sh
results=$TMP/results.tsv
expert() {
    succeeds grade BACKEND=gpu SIMULATE=0 STRICT=1 SOLUTION=reference/expert RESULTS="$results" "$@"
    equal "$(cells "$results" verdict | distinct)" pass
}

expert STAGES='2 3 4 5' QUICK=1
equal "$(cells "$results" stage | distinct)" '2 3 4 5'

# Only large cases reach the prefetch, the long look-back and the large tiles.
expert STAGE=2 N=20000003
expert STAGE=4 PART=gemm_vector N=2048
expert STAGE=4 PART=gemm_vector M=2047 N=2049 K=515
expert STAGE=5 BATCH=10000

expert ASSIGNMENT=CUDA2 QUICK=1
equal "$(cells "$results" stage | distinct | wc -w)" 6

# Only large cases reach each shape of tile, and give a block several tiles.
expert STAGE=7 N=20000003
expert STAGE=8 PART=convolve SIZE=4100x3001 RADIUS=2
expert STAGE=8 PART=convolve SIZE=4100x3001 RADIUS=5
expert STAGE=10 N=20000003
expert STAGE=12 PART=softmax M=301 N=20004
expert STAGE=9 N=20000003 INPUT=skewed
expert STAGE=11 PART=hgemm_mma M=1296 N=1168 K=528
expert STAGE=11 PART=hgemm_mma M=4112 N=3088 K=1040
expert STAGE=12 PART=attention_mma HEADS=67 N=601 WIDTH=128 CAUSAL=1
expert STAGE=12 PART=attention_mma HEADS=67 N=601 INPUT=sharp
