# shellcheck shell=bash
# Sourced, from the project's root, by scripts that build for other systems.

cross_dir=$(realpath -m "${CARGO_TARGET_DIR:-target}/other-systems")
# The targets whose standard library conda-forge has. Any other's is built from source.
conda_targets=" aarch64-unknown-linux-gnu aarch64-apple-darwin x86_64-pc-windows-msvc wasm32-unknown-unknown "

# cross TARGET COMMAND ARGUMENT...: runs a cargo command for TARGET, with its output in $cross_dir.
# With micromamba it uses the oldest Rust that Glisk supports, so that this checks that too.
cross() (
    target=$1 command=$2 options=()
    if command -v micromamba >/dev/null; then
        version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml).0
        toolchain=${XDG_CACHE_HOME:-$HOME/.cache}/glisk/rust-$version
        library=rust-std-$target
        if [[ $conda_targets != *" $target "* ]]; then
            library=rust-src options=(-Zbuild-std)
            export RUSTC_BOOTSTRAP=1
        fi
        if ! compgen -G "$toolchain/conda-meta/$library-$version-*" >/dev/null; then
            echo "Installing Rust $version and $library from conda-forge, into $toolchain" >&2
            [[ -d $toolchain/conda-meta ]] && action=install || action=create
            micromamba "$action" -q -y -p "$toolchain" -c conda-forge {rust,"$library"}="$version" >&2
        fi
        export RUSTC=$toolchain/bin/rustc
        cargo=$toolchain/bin/cargo
    elif command -v rustup >/dev/null; then
        rustup target add "$target" >&2
        cargo=cargo
    else
        echo "This needs rustup or micromamba, to fetch the standard library for $target." >&2
        exit 1
    fi
    CARGO_TARGET_DIR=$cross_dir "$cargo" "$command" "${options[@]}" --target "$target" "${@:3}"
)

# bind_wasm FILE FOLDER: writes a module for browsers, and the JavaScript that loads it.
bind_wasm() {
    # The tool's version must be that of the library in the module.
    local version tools
    version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
    tools=${XDG_CACHE_HOME:-$HOME/.cache}/glisk/wasm-bindgen-$version
    if [[ ! -x $tools/bin/wasm-bindgen ]]; then
        echo "Installing wasm-bindgen $version with cargo, into $tools" >&2
        CARGO_PROFILE_RELEASE_OPT_LEVEL=1 cargo install --quiet wasm-bindgen-cli --bin wasm-bindgen \
            --version "$version" --root "$tools"
    fi
    "$tools/bin/wasm-bindgen" --target web --no-typescript --remove-name-section --out-dir "$2" "$1"
}
