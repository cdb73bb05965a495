#!/usr/bin/env bash
# Installs Galaxy and runs it on 127.0.0.1 with the tools and workflows, until Ctrl-C.
#
# Usage: [GALAXY_PORT=8080] galaxy/serve.sh [FOLDER]
# FOLDER keeps the histories from one run to the next (default: .gx/server).
set -euo pipefail
. "$(dirname "$0")/harness/servers.sh"

install_galaxy
use_state "${1:-$ROOT/.gx/server}"
GALAXY_PORT=${GALAXY_PORT:-8080} start_galaxy checkout
python -B "$HARNESS/client.py"
echo "Ctrl-C stops Galaxy."
while kill -0 "${SERVERS[0]}" 2>/dev/null; do sleep 1; done
echo "Galaxy has stopped: see $STATE/galaxy.log" >&2
exit 1
