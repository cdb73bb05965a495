#!/usr/bin/env bash
# Installs Galaxy, starts it on 127.0.0.1, runs the named checks and stops it.
#
# Usage: galaxy/test.sh [CHECK...]     (default: lint tools workflows)
#   lint       planemo's linters, without the checks that need the network
#   tools      the tools' tests
#   workflows  the workflows' tests
#   browser    uploads, forms and reports in Chromium; screenshots go to $SCREENSHOTS if set
#   crc        the CRC workflow on $HDSELECT_DATA/crc, against the command line
#   shed       installation from a local Tool Shed with conda (needs micromamba)
#   all        all of these
set -euo pipefail
. "$(dirname "$0")/harness/servers.sh"

check_lint() {
    planemo lint --fail_level warn "$ROOT/galaxy"
    planemo shed_lint --fail_level warn --tools --skip version_bumped "$ROOT/galaxy"
    for workflow in "$ROOT"/workflows/*/; do
        planemo workflow_lint --fail_level warn --iwc "$workflow"
    done
}

check_tools() {
    need_galaxy
    planemo_test "$ROOT"/galaxy/hdselect_*.xml
}

check_workflows() {
    need_galaxy
    planemo_test "$ROOT"/workflows/*/*.ga
}

check_browser() {
    need_galaxy
    python -B "$HARNESS/browser.py" "${SCREENSHOTS:-$STATE}"
}

check_crc() {
    if [ -z "${HDSELECT_DATA:-}" ]; then
        echo "Skipped: HDSELECT_DATA does not name a folder of real cohorts"
        return
    fi
    need_galaxy
    python -B "$HARNESS/crc.py" "$HDSELECT_DATA/crc"
}

check_shed() {
    stop_servers
    install_conda
    use_state "$(mktemp -d "$RUN/shed.XXXX")"
    start_shed
    start_galaxy shed
    python -B "$HARNESS/shed.py"
    planemo_test "$STATE"/workflows/*/*.ga
    stop_servers
}

need_galaxy() {
    if ((${#SERVERS[@]} == 0)); then
        use_state "$RUN/checkout"
        start_galaxy checkout
    fi
}

planemo_test() {
    (cd "$STATE" && planemo test --engine external_galaxy --galaxy_url "$GALAXY_URL" \
        --galaxy_admin_key "$ADMIN_KEY" --no_shed_install --test_timeout 900 "$@")
}

checks=${*:-lint tools workflows}
[ "$checks" != all ] || checks="lint tools workflows browser crc shed"
for check in $checks; do
    if ! declare -F "check_$check" >/dev/null; then
        sed -n '4,11s/^# //p' "$0" >&2
        exit 2
    fi
done

install_galaxy
RUN=$(mktemp -d)
for check in $checks; do
    echo "== $check"
    began=$SECONDS
    "check_$check"
    echo "== $check took $((SECONDS - began)) s"
done

# A failure ends the script before this, and so keeps the logs and planemo's reports.
stop_servers
chmod -R u+w "$RUN"
rm -rf "$RUN"
