# Installs, starts and stops the local Galaxy and Tool Shed. Sourced by test.sh and serve.sh.

HARNESS=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
ROOT=$(cd "$HARNESS/../.." && pwd)
SERVERS=()

# Galaxy pins its own numpy and click, so it gets a virtual environment apart from the project's.
install_galaxy() {
    if ! cmp -s "$HARNESS/requirements.txt" "$ROOT/.gx/requirements.txt"; then
        echo "Installing Galaxy into .gx (1.6 GB)"
        python3 -m venv "$ROOT/.gx"
        "$ROOT/.gx/bin/pip" install -qq --requirement "$HARNESS/requirements.txt"
        cp "$HARNESS/requirements.txt" "$ROOT/.gx/"
    fi
    if [ ! -x "$ROOT/.venv/bin/hdselect" ]; then
        echo "Installing hdselect into .venv"
        python3 -m venv "$ROOT/.venv"
        "$ROOT/.venv/bin/pip" install -qq "$ROOT[biom,xlsx,xgboost]"
    fi
    . "$ROOT/.gx/bin/activate"
}

install_conda() {
    [ -x "$ROOT/.conda/bin/conda" ] ||
        micromamba create --yes --quiet --prefix "$ROOT/.conda" \
            --override-channels --channel conda-forge conda
    printf '%s\n' 'channels: [conda-forge]' 'default_channels: [conda-forge]' \
        'notify_outdated_conda: false' 'number_channel_notices: 0' >"$ROOT/.conda/.condarc"
}

free_url() {
    python -c 'import socket
print("http://127.0.0.1:%d" % socket.create_server(("127.0.0.1", 0)).getsockname()[1])'
}

# Copy a file of this folder to $STATE, with the exported variables filled in.
configure() {
    python -c 'import os, string, sys
print(string.Template(sys.stdin.read()).safe_substitute(os.environ))' <"$HARNESS/$1" >"$STATE/$1"
}

# start NAME COMMAND...: run a server in a process group of its own, so that its jobs stop with it.
start() {
    local name=$1
    shift
    set -m
    (cd "$STATE" && exec "$@") >"$STATE/$name.log" 2>&1 </dev/null &
    set +m
    SERVERS+=($!)
    disown
}

# await NAME COMMAND...: wait until COMMAND succeeds, unless the last server started has died.
await() {
    local name=$1 deadline=$((SECONDS + 600))
    shift
    until "$@"; do
        if ((SECONDS > deadline)) || ! kill -0 "${SERVERS[-1]}" 2>/dev/null; then
            tail -n 40 "$STATE/$name.log" >&2
            echo "$name did not start" >&2
            return 1
        fi
        sleep 1
    done
}

answers() { curl --silent --fail --noproxy '*' --max-time 20 --output /dev/null "$1/api/version"; }

stop_servers() {
    local pid deadline=$((SECONDS + 20))
    for pid in "${SERVERS[@]}"; do kill -- "-$pid" 2>/dev/null || true; done
    for pid in "${SERVERS[@]}"; do
        while kill -0 "$pid" 2>/dev/null && ((SECONDS < deadline)); do sleep 0.5; done
        kill -KILL -- "-$pid" 2>/dev/null || true
    done
    SERVERS=()
}

# use_state FOLDER: where the next servers keep their databases, datasets and logs.
use_state() {
    mkdir -p "$1/home"
    chmod 700 "$1"
    [ -f "$1/key" ] || python -c 'import secrets; print(secrets.token_hex(16))' >"$1/key"
    STATE=$(cd "$1" && pwd)
    ADMIN_KEY=$(cat "$1/key")
    export STATE ADMIN_KEY
}

# start_galaxy checkout: with this checkout's tools, which run in .venv.
# start_galaxy shed: with no tools of ours, and conda for those that $SHED_URL installs.
start_galaxy() {
    local tools= sheds= database
    if [ "$1" = checkout ]; then
        tools="<section id='hdselect' name='hdselect'>
            <tool_dir dir='$ROOT/galaxy' recursive='false'/></section>"
        export TOOL_VENV=$ROOT/.venv RESOLVER=
    else
        sheds="<tool_shed name='local' url='$SHED_URL/'/>"
        export TOOL_VENV=None RESOLVER="{type: conda, prefix: $ROOT/.conda}"
    fi
    echo "<toolbox>
        <tool file='\${model_tools_path}/bundled/data_source/upload.xml'/>
        <tool file='\${model_tools_path}/extract_dataset.xml'/>
        $tools</toolbox>" >"$STATE/tools.xml"
    echo "<tool_sheds>$sheds</tool_sheds>" >"$STATE/sheds.xml"
    echo '<tables/>' >"$STATE/tables.xml"
    # Galaxy clears a job's environment, and other BLAS settings would round differently.
    printenv | sed -n 's/^OPENBLAS_[A-Z0-9_]*=[[:alnum:]]*$/export &/p' >"$STATE/blas.sh"
    GALAXY_URL=http://127.0.0.1:${GALAXY_PORT:-}
    [ -n "${GALAXY_PORT:-}" ] || GALAXY_URL=$(free_url)
    export GALAXY_URL
    configure galaxy.yml
    # Galaxy and celery share these, and in SQLite's default mode a reader blocks every writer.
    for database in galaxy control; do
        python -c 'import sqlite3, sys
sqlite3.connect(sys.argv[1]).execute("PRAGMA journal_mode=WAL")' "$STATE/$database.sqlite"
    done

    echo "Starting Galaxy at $GALAXY_URL, with its logs in $STATE"
    local config=GALAXY_CONFIG_FILE=$STATE/galaxy.yml
    start galaxy env "$config" galaxy-web -b "${GALAXY_URL#http://}"
    await galaxy answers "$GALAXY_URL"
    start celery env "$config" celery --app galaxy.celery worker --pool threads --concurrency 2 \
        --queues celery,galaxy.internal,galaxy.external --loglevel INFO
    await celery grep -qs 'ready\.' "$STATE/celery.log"
}

start_shed() {
    SHED_URL=$(free_url)
    export SHED_URL
    mkdir -p "$STATE/shed/tmp" "$STATE/shed/files"
    configure shed.yml
    echo "Starting a Tool Shed at $SHED_URL"
    start shed env "TOOL_SHED_CONFIG_FILE=$STATE/shed.yml" uvicorn --host 127.0.0.1 \
        --port "${SHED_URL##*:}" --factory tool_shed.webapp.fast_factory:factory
    await shed answers "$SHED_URL"
}

trap stop_servers EXIT
trap 'exit 130' INT TERM HUP
