#!/usr/bin/env bash
# Runs the kit's tests, several at once, and shows the output of those that fail.
#
#   tests/run.sh FLAVOUR cpu|long|all|gpu [ONLY=word]
#
# A test is a cmocka file in unit/, a script in cli/ or gpu/, or a solution in faulty/ or right/.
# A script with the line "# long" belongs to that suite and not to cpu, unless ONLY= asks for it.
# One that exits with 77 was skipped, and its last line says why.
set -euo pipefail
shopt -s nullglob

export FLAVOUR=$1 SUITE=$2
only=
for word in "${@:3}"; do
    if [[ $word == ONLY=* ]]; then only=${word#*=}; else echo "warning: the tests ignore ${word%%=*}=" >&2; fi
done

# The sanitizers slow the simulator several times, so the tests that run the most threads go without.
flavour_for() {
    [[ $FLAVOUR == sanitize && $1 =~ /stage[56]/|/two_levels ]] && echo release || echo "$FLAVOUR"
}

run_one() {
    local test=$1 log status=0 began=$SECONDS
    log=$LOGS/${test//\//-}
    case $test in
    *.c) "build/$FLAVOUR/bin/$(basename "$test" .c)" ;;
    *.cu) FLAVOUR=$(flavour_for "$test") bash tests/solution.sh "$test" ;;
    *) env --default-signal=INT bash "$test" ;; # a run in the background would ignore Ctrl-C
    esac >"$log" 2>&1 </dev/null || status=$?
    case $status in
    0) printf 'ok    %s (%d s)\n' "$test" $((SECONDS - began)) && touch "$log.passed" ;;
    77) printf 'skip  %s: %s\n' "$test" "$(tail -n 1 "$log")" && touch "$log.skipped" ;;
    *) printf 'FAIL  %s\n%s\n' "$test" "$(tail -n 40 "$log" | sed 's/^/      /')" ;;
    esac
    grep -h '^skipped: ' "$log" | sed 's/^/      /' || true
}

if [ "$SUITE" = gpu ]; then
    backend=gpu candidates=(tests/gpu/*.sh)
else
    backend=sim candidates=(tests/cli/*.sh tests/unit/test_*.c)
fi
solutions=(tests/{faulty,right}/stage*/*.cu)
if [ ${#solutions[@]} -gt 0 ]; then
    awk -f tests/headers.awk "${solutions[@]}" >&2
    mapfile -t -O ${#candidates[@]} candidates < <(grep -l "^// $backend:" "${solutions[@]}")
fi

tests=() programs=("build/$FLAVOUR/bin/grade")
for test in "${candidates[@]}"; do
    [[ $test == *"$only"* && $test != */lib.sh ]] || continue
    [[ $test == *.sh ]] && grep -qx '# long' "$test" && suite=long || suite=cpu
    [[ -n $only || $SUITE =~ ^($suite|all|gpu)$ ]] || continue
    tests+=("$test")
    [[ $test != *.c ]] || programs+=("build/$FLAVOUR/bin/$(basename "$test" .c)")
done
[ ${#tests[@]} -gt 0 ] || { echo "error: no test's path holds ONLY=$only" >&2 && exit 2; }

echo "Building the tests..."
mkdir -p build
flock build/lock make -s -j"$(nproc)" FLAVOUR="$FLAVOUR" "${programs[@]}"
[[ $SUITE = gpu || ! ${tests[*]} =~ \.(sh|cu) ]] ||
    flock build/lock make -s -j"$(nproc)" FLAVOUR="$FLAVOUR" sim-harness
# Scripts run the commands as a user does, in copies of the kit that start from this build.
if [ "$SUITE" = gpu ]; then
    flock build/lock make -s -j"$(nproc)" build/release/bin/{bench,tar}
    # One probe now, rather than the same complaint from every test.
    build/release/bin/grade BACKEND=gpu SOLUTION=tests STAGE=2 N=1 | grep '^Grading.* on the GPU' ||
        { echo "error: make test-gpu needs a working GPU: see make doctor" >&2 && exit 2; }
elif [[ ${tests[*]} =~ \.(sh|cu) ]]; then
    flock build/lock make -s -j"$(nproc)" programs sim-harness
fi

LOGS=$(mktemp -d) && export LOGS
trap 'rm -rf "$LOGS"' EXIT
export -f flavour_for run_one
# The scripts in gpu/ fill the card or read its counters, so each has it to itself.
together=()
for test in "${tests[@]}"; do
    if [[ $test == tests/gpu/* ]]; then run_one "$test"; else together+=("$test"); fi
done
# shellcheck disable=SC2016 # the inner shell expands it
echo "${together[@]}" | xargs -r -P "$(nproc)" -n 1 bash -c 'run_one "$1"' -

passed=("$LOGS"/*.passed) skipped=("$LOGS"/*.skipped)
failed=$((${#tests[@]} - ${#passed[@]} - ${#skipped[@]}))
echo "${#passed[@]} passed, $failed failed, ${#skipped[@]} skipped"
[ "$failed" -eq 0 ]
