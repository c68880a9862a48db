# shellcheck shell=bash
# Sourced: puts pinned versions of cargo-deny and cargo-semver-checks on the PATH. They are installed
# outside the clone, under BANQI_CI_CACHE, so that only the first run on a machine pays for them.
deny_version=0.19.0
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

deny_home="$cache/cargo-deny-$deny_version"
if [ ! -x "$deny_home/bin/cargo-deny" ]; then
    if command -v micromamba >/dev/null; then
        micromamba create --yes --quiet --prefix "$deny_home" --channel conda-forge "cargo-deny=$deny_version"
    else
        build_tool cargo-deny "$deny_version"
    fi
fi

semver_checks_home="$cache/cargo-semver-checks-$semver_checks_version"
if [ ! -x "$semver_checks_home/bin/cargo-semver-checks" ]; then
    build_tool cargo-semver-checks "$semver_checks_version"
fi

export PATH="$deny_home/bin:$semver_checks_home/bin:$PATH"
