#!/bin/sh
# Installs the programs that the tests drive, where they are missing: Chromium, PostgreSQL and nginx.
set -eu
PATH="$PATH:/usr/sbin"

missing=""
command -v chromium >/dev/null || command -v chromium-browser >/dev/null || missing="$missing chromium"
command -v initdb >/dev/null || ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || missing="$missing postgresql"
command -v nginx >/dev/null || missing="$missing nginx-light"
[ -n "$missing" ] || exit 0

if command -v apt-get >/dev/null; then
    as_root=""
    [ "$(id -u)" = 0 ] || as_root=sudo
    $as_root apt-get update -qq
    # shellcheck disable=SC2086
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $missing >/dev/null
else
    "$1/playwright" install chromium
    echo "Without apt, install PostgreSQL and nginx yourself. The deployment tests skip until then."
fi
