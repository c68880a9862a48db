# shellcheck shell=bash
# Sourced: puts pinned versions of cargo-deny, geckodriver and cargo-semver-checks on the PATH. They are
# installed outside the clone, under BANQI_CI_CACHE, so that only the first run on a machine pays for them.
deny_version=0.19.0
geckodriver_version=0.37.1
# It must understand the rustdoc of the Rust in use, so raise it together with `rust-version`.
semver_checks_version=0.51.0
cache="${BANQI_CI_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/banqi-ci}"

# An optimized build would take many minutes longer, and save only seconds. The manifest of
# cargo-semver-checks optimizes its dependencies even with --debug, so that is turned off too.
build_tool() {
    env -u CARGO_TARGET_DIR CARGO_PROFILE_DEV_DEBUG=false CARGO_INCREMENTAL=0 \
        cargo install --locked --debug --config 'profile.dev.package."*".opt-level=0' \
        --root "$cache/$1-$2" "$1@$2"
}

# conda-forge has these built already.
fetch_tool() {
    if [ -x "$cache/$1-$2/bin/$1" ]; then
        return
    elif command -v micromamba >/dev/null; then
        micromamba create --yes --quiet --prefix "$cache/$1-$2" --channel conda-forge "$1=$2"
    else
        build_tool "$1" "$2"
    fi
}

fetch_tool cargo-deny "$deny_version"
fetch_tool geckodriver "$geckodriver_version"

semver_checks_home="$cache/cargo-semver-checks-$semver_checks_version"
if [ ! -x "$semver_checks_home/bin/cargo-semver-checks" ]; then
    build_tool cargo-semver-checks "$semver_checks_version"
fi

export PATH="$cache/cargo-deny-$deny_version/bin:$cache/geckodriver-$geckodriver_version/bin:$semver_checks_home/bin:$PATH"
