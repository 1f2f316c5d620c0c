# Sourced by .ci/run. Installs PostgreSQL if it is missing, and starts a cluster of our own in a scratch
# folder, on a free port of loopback. Exports CONFIDENCE_TEST_POSTGRES, and adds to `stop`.

postgres_programs() {
    local found
    for found in $(printf '%s\n' /usr/lib/postgresql/*/bin/initdb | sort -rV) "$(command -v initdb)"; do
        if [ -x "$found" ]; then dirname "$(realpath "$found")"; return; fi
    done
    return 1
}

postgres_install() {
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo -n)
    if command -v apt-get >/dev/null && "${as_root[@]}" true 2>/dev/null; then
        "${as_root[@]}" apt-get update -qq
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq postgresql >/dev/null
    elif command -v micromamba >/dev/null; then  # needs no privileges
        micromamba create -q -y -p "$postgres_home/programs" -c conda-forge postgresql >/dev/null
        postgres_bin=$postgres_home/programs/bin
    else
        echo "PostgreSQL is not installed, and neither apt-get nor micromamba can install it here." >&2
        return 1
    fi
}

# PostgreSQL refuses to run as root.
postgres_as_owner() {
    if [ "$(id -u)" = 0 ]; then (cd / && runuser -u nobody -- "$@"); else "$@"; fi
}

postgres_home=$(mktemp -d)
postgres_bin=$(postgres_programs) || postgres_install
postgres_bin=${postgres_bin:-$(postgres_programs)}
postgres_port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
postgres_password=$(python3 -c 'import secrets; print(secrets.token_hex(16))')
echo "$postgres_password" >"$postgres_home/password"
[ "$(id -u)" != 0 ] || chown nobody "$postgres_home" "$postgres_home/password"

postgres_as_owner "$postgres_bin/initdb" --pgdata "$postgres_home/data" --username confidence \
    --pwfile "$postgres_home/password" --auth scram-sha-256 --encoding UTF8 --locale C --no-sync >/dev/null
cat >>"$postgres_home/data/postgresql.conf" <<SETTINGS
listen_addresses = '127.0.0.1'
port = $postgres_port
unix_socket_directories = ''
SETTINGS

# The tests stop and start the server with this, to see what an outage does.
cat >"$postgres_home/control" <<CONTROL
#!/usr/bin/env bash
$(declare -f postgres_as_owner)
postgres_as_owner "$postgres_bin/pg_ctl" --silent --wait --pgdata "$postgres_home/data" \\
    --log "$postgres_home/log" "\$@"
CONTROL
stop+=("bash '$postgres_home/control' stop --mode immediate; rm -rf '$postgres_home'")
bash "$postgres_home/control" start

export CONFIDENCE_TEST_POSTGRES="postgresql://confidence:$postgres_password@127.0.0.1:$postgres_port/postgres"
export CONFIDENCE_TEST_POSTGRES_CONTROL="$postgres_home/control"
