# shellcheck shell=bash
# Sourced, from the project's root, by scripts that run the Python module out of the checkout.

venv=${CARGO_TARGET_DIR:-target}/venv
python=$venv/bin/python

# need_python PACKAGE...: makes the virtual environment, and installs in it what is missing.
need_python() {
    if [[ ! -x $venv/bin/pip ]]; then
        python3 -c 'import ensurepip' 2>/dev/null || need_packages python3 python3-venv
        echo "Making a virtual environment in $venv" >&2
        python3 -m venv --clear "$venv"
    fi
    local package missing=()
    for package; do
        grep -qxF "$package" "$venv/installed" 2>/dev/null || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing with pip, in $venv: ${missing[*]}" >&2
    "$python" -m pip install --quiet --disable-pip-version-check "${missing[@]}" >&2
    printf '%s\n' "${missing[@]}" >>"$venv/installed"
}

# use_module debug|release: lets Python import the module that cargo built. maturin would do it too,
# but with other settings, so that it and cargo would each rebuild what the other had built.
use_module() {
    local built=${CARGO_TARGET_DIR:-target}/$1/lib_glisk
    if [[ -e $built.so ]]; then built+=.so; else built+=.dylib; fi
    rm -f python/glisk/_glisk.abi3.so
    cp "$built" python/glisk/_glisk.abi3.so
    export PYTHONPATH=$PWD/python
}
