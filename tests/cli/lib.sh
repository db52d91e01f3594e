# shellcheck shell=bash
# What every test script starts from:   . tests/cli/lib.sh
#
# A script runs from the kit's root and stops at its first failed expectation. $TMP is its own.
set -euo pipefail
unset MAKEFLAGS MAKELEVEL
export ASAN_OPTIONS=detect_leaks=0 # a program that refuses its input exits without tidying up

ROOT=$PWD
TMP=$(mktemp -d)
OUTPUT=$TMP/output
trap 'rm -rf "$TMP"' EXIT

fail() {
    [ ! -f "$OUTPUT" ] || tail -n 30 "$OUTPUT"
    echo "FAILED at line ${BASH_LINENO[-2]}: $*"
    exit 1
}

# Skips the whole script. To skip a piece of one, print a line that starts with "skipped: ".
skip() {
    echo "$*"
    exit 77
}

# succeeds COMMAND... and fails COMMAND... keep what it prints for says and never_says.
succeeds() {
    "$@" >"$OUTPUT" 2>&1 || fail "this failed: $*"
}

fails() {
    ! "$@" >"$OUTPUT" 2>&1 || fail "this should have failed: $*"
}

says() {
    local words
    for words in "$@"; do
        grep -qF -- "$words" "$OUTPUT" || fail "the output does not say: $words"
    done
}

never_says() {
    ! grep -qF -- "$1" "$OUTPUT" || fail "the output says: $1"
}

equal() {
    [ "$1" = "$2" ] || fail "expected \"$2\", found \"$1\""
}

# The grader of the flavour under test, without make. For commands that write only where told to.
# Beside the simulator, nvcc would triple the time of most tests: those that want it say NVCC=nvcc.
[ "${SUITE:-cpu}" = gpu ] && WITHOUT_NVCC=() || WITHOUT_NVCC=(NVCC=none)
grade() {
    "$ROOT/build/${FLAVOUR:-release}/bin/grade" EVIDENCE="$TMP/evidence" "${WITHOUT_NVCC[@]}" \
        ESTIMATE=0 "$@"
}

# Estimates take seconds for each stage, so gradings leave them out unless a test says ESTIMATE=1.
make() {
    [[ " $* " =~ \ (stage[0-9]+|grade|sweep|hint|explain)\  ]] && set -- ESTIMATE=0 "$@"
    command make "$@"
}

# From here on, make leaves nvcc out too.
make_without_nvcc() {
    # shellcheck disable=SC2317 # the script calls it
    make() { command make NVCC=none "$@"; }
}

# new_kit [FOLDER]: copies the kit, already built, and moves into the copy. For commands that
# write into the kit: results/, archives, the student's files.
# shellcheck disable=SC2120 # the folder is optional
new_kit() {
    local kit=${1:-$TMP/kit}
    mkdir -p "$kit/build"
    cp -a "$ROOT"/{Makefile,README.md,stages,common,grader,handouts,reference,tests} "$kit"
    cp -a "$ROOT"/{.clangd,.devcontainer,.vscode} "$kit"
    flock "$ROOT/build/lock" cp -a "$ROOT/build/release" "$kit/build"
    cd "$kit"
}

# solution NAME STAGE FILE: puts FILE in $TMP/NAME as that stage's kernel.cu.
solution() {
    mkdir -p "$TMP/$1/stage$2"
    cp "$3" "$TMP/$1/stage$2/kernel.cu"
}

# cells FILE COLUMN [COLUMN=VALUE]...: that column of a results file, in the rows that match.
cells() {
    awk -F '\t' -v wanted="$2" -v conditions="$(printf '%s\t' "${@:3}")" '
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
        {
            for (i = split(conditions, condition, "\t"); i > 0; i--) {
                cut = index(condition[i], "=")
                if (cut && $at[substr(condition[i], 1, cut - 1)] != substr(condition[i], cut + 1)) next
            }
            print $at[wanted]
        }' "$1"
}

# has_no_remarks SOLUTION FILE: the simulator had nothing to say about one of the kit's own solutions.
# The one exception is stage 10's expert. It times a copy, which must draw the note about such times.
has_no_remarks() {
    local remarks
    remarks=$(paste <(cells "$2" stage) <(cells "$2" message) | awk 'NF > 1' | sed -E 's/cu:[0-9]+/cu/')
    [ "$1" = reference/expert ] || { equal "$remarks" '' && return; }
    equal "$remarks" "10	Note: the time from cudaEventElapsedTime at kernel.cu is the simulator's own, \
on the CPU. It says nothing about speed on a GPU."
}

# The distinct lines of standard input, on one line; and their sum.
distinct() {
    sort -u | paste -sd ' '
}

total() {
    awk '{ sum += $1 } END { print sum + 0 }'
}
