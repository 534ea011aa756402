# Runs checks two at a time, and counts them. .ci/run and tools/release.sh source it.

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Leaves a tally. A step that prints its own counts as that many tests, and any other as one.
step() {
  local name=$1 began=$SECONDS log status
  shift
  log=$(mktemp -p "$work")
  # A shell's background jobs ignore interrupts, whose test would then be skipped.
  env --default-signal=INT "$@" > "$log" 2>&1
  status=$?
  grep -E '^[0-9]+ passed, [0-9]+ failed, [0-9]+ skipped$' "$log" > "$log.tally"
  if [[ $status -eq 0 ]]; then
    [[ -s $log.tally ]] || echo "1 passed, 0 failed, 0 skipped" > "$log.tally"
    printf '== %s: ok in %d s\n%s' "$name" $((SECONDS - began)) "$(grep -E '^(Skipped|Coverage)' "$log")" | awk 1
  else
    grep -qv ' 0 failed' "$log.tally" || echo "0 passed, 1 failed, 0 skipped" >> "$log.tally"
    printf '%s\n== %s: FAILED\n' "$(tail -n 150 "$log")" "$name"
  fi
}

in_parallel() {
  while [[ $(jobs -rp | wc -l) -ge 2 ]]; do wait -n; done
  "$@" &
}

# Ends on the line "N passed, N failed, N skipped", and fails if a step did.
sum_up() {
  wait
  echo "== all: $SECONDS s"
  awk '{ passed += $1; failed += $3; skipped += $5 }
    END { print passed " passed, " failed " failed, " skipped " skipped"; exit failed > 0 }' "$work"/*.tally
}
