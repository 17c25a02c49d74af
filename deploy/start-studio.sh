#!/bin/sh
# Migrates the database, creates the owner, and serves Label Studio with the plugin at HOST:PORT.
set -eu
python -m studio_plugin.start
# uWSGI's own HTTP server drops kept-alive connections, so each is closed openly.
# Threads let a request wait for the backend while the backend's own request is served.
exec uwsgi --http-socket "$1" --module studio_plugin.wsgi:application --master --die-on-term \
    --processes "${WORKERS:-2}" --threads 4 --lazy-apps --buffer-size 32768 \
    --add-header "Connection: close" --disable-logging
