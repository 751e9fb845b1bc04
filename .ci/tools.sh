# shellcheck shell=bash
# What the steps share.

# Installs those of the Debian packages that are missing.
need_packages() {
    [[ $(dpkg-query -Wf '${db:Status-Status}\n' "$@" 2>/dev/null | grep -cx installed) == "$#" ]] && return
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    "${apt[@]}" update
    "${apt[@]}" install --no-install-recommends "$@" >/dev/null
}

# Enters the Python environment named by the first argument, with the other arguments installed in it.
need_python() {
    local folder="$PWD/target/python/$1"
    [[ -d $folder ]] || python3 -m venv "$folder"
    export PATH="$folder/bin:$PATH"
    pip install --quiet --disable-pip-version-check "${@:2}"
}

# Builds target/debug/hyperprobe as the tests do. `cargo build` gives the dependencies other features, and would start over.
need_binary() {
    cargo test --locked --quiet --no-run --test cli
}

# Serves from the given binary until the step ends. Sets HYPERPROBE_URL, HYPERPROBE_ADMIN_TOKEN and the folder $scratch.
start_server() {
    scratch=$(mktemp -d)
    export HYPERPROBE_ADMIN_TOKEN="ci-$RANDOM$RANDOM" HYPERPROBE_URL=
    mkfifo "$scratch/greeting"
    (cd "$scratch" && exec "$1" serve --listen 127.0.0.1:0 --database-url sqlite://ci.db --log warn >greeting) &
    server=$!
    trap 'kill "$server"; wait "$server"; rm -rf "$scratch"' EXIT
    read -r greeting <"$scratch/greeting"
    HYPERPROBE_URL=${greeting##* }
}
