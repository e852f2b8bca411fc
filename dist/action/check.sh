#!/bin/sh
# Runs the gate and, for a range, the guard. Both report, and the worse exit code is the step's.
root=--root=${INPUT_ROOT:-.}

said=$(mktemp) && more=$(mktemp) || exit 2
trap 'rm -f "$said" "$more"' EXIT

acdsl check "$root" --format=github ${INPUT_BASE:+"--base=$INPUT_BASE"} >"$said"
gate=$?
cat "$said"
[ -n "$INPUT_DIFF" ] || exit "$gate"

acdsl ci "$root" --format=github "--diff=$INPUT_DIFF" >"$more"
guard=$?
# `ci` runs the rule lines too, and a finding that is said twice takes two of GitHub's ten places.
awk 'FILENAME == ARGV[1] { said[$0]; next } !($0 in said)' "$said" "$more"
exit $((gate > guard ? gate : guard))
