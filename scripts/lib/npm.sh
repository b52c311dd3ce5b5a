# shellcheck shell=bash
# Sourced, from the project's root, by scripts that run other projects' glTF compressors.

# need_compressors: installs gltfpack and gltf-pipeline in the build folder, and puts them on PATH.
need_compressors() {
    local folder=${CARGO_TARGET_DIR:-target}/npm
    if [[ ! -x $folder/node_modules/.bin/gltfpack ]]; then
        command -v npm >/dev/null || need_packages nodejs npm
        echo "Installing with npm, in $folder: gltfpack gltf-pipeline" >&2
        npm install --prefix "$folder" --silent --ignore-scripts gltfpack@1.3 gltf-pipeline@4.3 >&2
    fi
    PATH=$(cd "$folder/node_modules/.bin" && pwd):$PATH
}
