# shellcheck shell=bash
# Sourced, from the project's root, by scripts that compare another platform's pictures with Linux's.
# It needs need.sh and python.sh.

pictures=$(realpath -m "${CARGO_TARGET_DIR:-target}/pictures")
demo_size=640x400

# draw_demos NAME COMMAND...: has a glisk command draw each demo into a folder of that name.
draw_demos() (
    rm -rf "${pictures:?}/$1"
    mkdir -p "$pictures/$1"
    cd "$pictures/$1"
    for demo in $("${@:2}" demo --list | tr -d '\r'); do
        "${@:2}" demo "$demo" --size "$demo_size" --time 0.8 -o "$demo.png" </dev/null >log 2>&1 ||
            { cat log && false; }
    done
)

# draw_native_demos: draws them with this machine's own build, into the folder `native`.
draw_native_demos() {
    need_packages libegl1 libegl-mesa0 libgl1-mesa-dri
    need_python numpy pillow
    cargo build --quiet --workspace
    draw_demos native "$(realpath "${CARGO_TARGET_DIR:-target}/debug/glisk")"
}

# compare_demos NAME: fails unless that folder's pictures are like the native ones.
compare_demos() {
    "$python" scripts/lib/compare.py "$pictures/native" "$pictures/$1"
}
