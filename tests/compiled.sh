#!/usr/bin/env bash
# `make test-compiled`: grades every solution that the kit holds on the simulator's compiled engine
# alone, with no clang. nvcc takes two seconds a file, which is why `make test` does not.
. tests/cli/lib.sh
export TEST_ENGINE=compiled FLAVOUR=release

# sm_90 takes the experts down their paths of inline PTX.
passes_every_case() {
    local folder stages=() libraries=()
    for folder in "$1"/stage*; do
        # The simulator lacks stage 8's cublasSgeam, and stage 10's baseline is meant to lack streams.
        [[ $folder != reference/vendor/stage@(8|10|12) ]] || continue
        stages+=("${folder##*/}") libraries+=("${folder##*/}.libraries=thrust cub cublas")
    done
    succeeds grade SOLUTION="$1" STAGES="${stages[*]}" "${libraries[@]}" BACKEND=sim \
        ENGINE=compiled NVCC=nvcc CLANG=none ARCH=sm_90 RESULTS="$TMP/results.tsv"
    equal "$(cells "$TMP/results.tsv" verdict | distinct)" pass
    has_no_remarks "$1" "$TMP/results.tsv"
}

# This baseline stores its scores as halves, which two of the stage's checks are there to refuse.
unfused_attention_is_right() {
    succeeds grade SOLUTION=reference/vendor STAGE=12 PART=attention_mma HEADS=2 N=67 CAUSAL=1 \
        stage12.libraries=cublas BACKEND=sim ENGINE=compiled NVCC=nvcc CLANG=none ARCH=sm_90
}

# Given a folder of solutions, a script or a solution's file, it runs that one test.
case ${1:-} in
reference/vendor)
    passes_every_case "$1"
    unfused_attention_is_right
    ;;
reference*) passes_every_case "$1" ;;
*.sh) bash "$1" ;;
*.cu) bash tests/solution.sh "$1" ;;
*)
    command -v nvcc >/dev/null || fail "the compiled engine needs nvcc. Install it: make toolkit"
    tests=(reference/vendor reference/expert reference tests/cli/sim_{checks,counts}.sh)
    mapfile -t -O ${#tests[@]} tests < <(grep -lE '^// (sim|compiled):' tests/{right,faulty}/stage*/*.cu)
    # shellcheck disable=SC2016 # the inner shell expands it
    printf '%s\n' "${tests[@]}" | xargs -P "$(nproc)" -n 1 bash -c \
        'output=$(bash tests/compiled.sh "$1" 2>&1) || { printf "FAIL  %s\n%s\n" "$1" "$output" && exit 1; }' -
    echo "${#tests[@]} tests pass on the compiled engine."
    ;;
esac
