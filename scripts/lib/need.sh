# shellcheck shell=sh
# Sourced by scripts that need system packages.

# need_packages PACKAGE...: installs the named Debian packages that are missing, saying so first.
# On other systems it only names them. It prints nothing on stdout, which belongs to the caller.
need_packages() (
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        echo "This needs your system's equivalents of these Debian packages: $*"
        return 0
    fi
    missing=
    for package; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || return 0

    sudo=
    [ "$(id -u)" = 0 ] || sudo=sudo
    echo "Installing with ${sudo:+sudo }apt-get:$missing"
    # One unreachable source fails the update, though the others may have all that is needed.
    $sudo apt-get update -qq || echo "apt-get update failed; trying the package lists at hand"
    # Only on a CI machine may apt settle a conflict by removing a package.
    keep=--no-remove
    [ -z "${CI:-}" ] || keep=
    # shellcheck disable=SC2086 # one word a package
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        $keep $missing
) >&2
