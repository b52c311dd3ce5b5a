name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  linux:
    name: Linux, ${{ matrix.script }}
    runs-on: ubuntu-24.04
    # The scripts know Debian's packages, and the virtual machine boots Debian's kernel.
    container:
      image: rust:1-bookworm
      options: --init
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        script: [.ci/run, scripts/test-install, scripts/check-targets, scripts/test-windows, scripts/test-arm]
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - run: rustup component add clippy rustfmt
      - uses: Swatinem/rust-cache@v2
        with:
          key: ${{ strategy.job-index }}
      - run: ${{ matrix.script }}

  # The picture tests compare three GL levels on Mesa, and the window tests need X11 or Wayland.
  # Here they are only compiled. What needs no GL is run, and then some demos are drawn.
  desktop:
    name: ${{ matrix.os }}, tests without GL and demos
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, windows-2025]
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup update stable
      - uses: Swatinem/rust-cache@v2
      - run: cargo test --locked --workspace --exclude glisk-python --no-run
      - run: cargo test --locked -p glisk-core -p glisk-paint -p glisk-prepare -p glisk-plot -p glisk-formats
      - if: runner.os == 'Windows'
        id: msys2
        uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          install: mingw-w64-ucrt-x86_64-mesa
      - if: runner.os == 'Windows'
        name: Use Mesa, since the runner's own driver stops at OpenGL 1.1
        env:
          MESA: ${{ steps.msys2.outputs.msys2-location }}\ucrt64\bin
        run: |
          cp "$MESA/opengl32.dll" target/debug/
          echo "$MESA" >>"$GITHUB_PATH"
          echo GALLIUM_DRIVER=llvmpipe >>"$GITHUB_ENV"
      - run: |
          target/debug/glisk doctor
          for demo in shapes solids character flow; do
            target/debug/glisk demo "$demo" -o "$demo.png"
          done
      - uses: actions/upload-artifact@v4
        with:
          name: demos-${{ matrix.os }}
          path: "*.png"

  arm32:
    name: 32-bit ARM, and the oldest Rust
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      RUSTUP_TOOLCHAIN: "1.94"
      CARGO_BUILD_TARGET: armv7-unknown-linux-gnueabihf
      CARGO_TARGET_ARMV7_UNKNOWN_LINUX_GNUEABIHF_LINKER: arm-linux-gnueabihf-gcc
      CARGO_TARGET_ARMV7_UNKNOWN_LINUX_GNUEABIHF_RUNNER: qemu-arm -L /usr/arm-linux-gnueabihf
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$CARGO_BUILD_TARGET"
      - uses: Swatinem/rust-cache@v2
      - run: |
          . scripts/lib/need.sh
          need_packages gcc-arm-linux-gnueabihf libc6-dev-armhf-cross qemu-user
      - run: cargo build --locked -p glisk-cli
      - run: cargo test --locked --tests -p glisk-core -p glisk-paint -p glisk-prepare -p glisk-plot -p glisk-formats

  licences:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: EmbarkStudios/cargo-deny-action@v2
        with:
          command: check licenses bans sources

  wheels:
    name: Wheel, ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist
          manylinux: "2_28"
      - name: Install it, and read a model
        run: |
          python -m pip install dist/*.whl
          glisk info crates/cli/src/demos/character.glb
      - if: runner.os == 'Linux'
        name: Draw with it
        run: |
          . scripts/lib/need.sh
          need_packages libegl1 libegl-mesa0 libgl1-mesa-dri
          glisk demo character -o character.png
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: dist/*.whl
