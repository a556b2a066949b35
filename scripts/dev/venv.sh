# Sourced by the shell scripts, with $root set. Makes .venv when needed and installs the
# project into it, again whenever pyproject.toml has changed or the checkout has moved.
install() {
    extras=$1
    stamp="$root/.venv/installed$extras"
    wanted="$root $(cksum < "$root/pyproject.toml")"
    if [ ! -f "$stamp" ] || [ "$(cat "$stamp")" != "$wanted" ]; then
        echo "Installing phonolearn$extras into $root/.venv" >&2
        [ -x "$root/.venv/bin/pip" ] || python3 -m venv "$root/.venv"
        "$root/.venv/bin/python" -m pip install --quiet --disable-pip-version-check \
            --editable "$root$extras" >&2
        echo "$wanted" > "$stamp"
    fi
}
