# shellcheck shell=bash
# Sourced: starts a PostgreSQL of its own on loopback until the shell exits, and exports its URL as
# BANQI_TEST_POSTGRES, and the folder of its programs as BANQI_TEST_POSTGRES_BIN.
if ! compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y postgresql
fi
postgres_bin=$(dirname "$(compgen -G '/usr/lib/postgresql/*/bin/initdb' | sort -V | tail -n 1)")
postgres_home=$(mktemp -d)
postgres_port=$(python3 -c 'import socket; s = socket.create_server(("127.0.0.1", 0)); print(s.getsockname()[1])')

# PostgreSQL refuses to run as root.
as_postgres() {
    if [ "$(id -u)" = 0 ]; then (cd / && runuser -u postgres -- "$@"); else "$@"; fi
}
if [ "$(id -u)" = 0 ]; then chown postgres "$postgres_home"; fi

as_postgres "$postgres_bin/initdb" --no-sync -A trust -U banqi -E UTF8 "$postgres_home/data" >/dev/null
as_postgres "$postgres_bin/pg_ctl" start -s -D "$postgres_home/data" -l "$postgres_home/log" \
    -o "-h 127.0.0.1 -p $postgres_port -k $postgres_home"
trap 'as_postgres "$postgres_bin/pg_ctl" stop -s -m immediate -D "$postgres_home/data"; rm -rf "$postgres_home"' EXIT
export BANQI_TEST_POSTGRES="postgres://banqi@127.0.0.1:$postgres_port"
export BANQI_TEST_POSTGRES_BIN="$postgres_bin"
