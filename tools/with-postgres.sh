#!/bin/bash
# Runs a command beside a PostgreSQL server of its own, which listens only on a socket in a
# temporary folder: tools/with-postgres.sh Rscript tools/test.R sql
set -euo pipefail

bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
folder=$(mktemp -d)

# The server refuses to run as root.
as_server() { (cd "$folder" && if [[ $EUID -eq 0 ]]; then runuser -u postgres -- "$@"; else "$@"; fi); }
[[ $EUID -ne 0 ]] || chown postgres "$folder"
trap 'as_server "$bin/pg_ctl" stop -s -D data -m immediate || true; rm -rf "$folder"' EXIT

as_server "$bin/initdb" -D data -U lvq -A trust -E UTF8 --no-locale --no-sync > /dev/null
as_server "$bin/pg_ctl" start -s -w -D data -l log -o "-c listen_addresses= -c fsync=off -k $folder"
LVQ_TEST_POSTGRES=$folder "$@"
