# Ready programs and images, so that a class needs no compiler.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  program:
    strategy:
      matrix:
        include:
          # The oldest runner, so that the program asks for the oldest C library.
          - { name: linux, runner: ubuntu-24.04, file: pendulo }
          - { name: macos, runner: macos-latest, file: pendulo }
          # With the C runtime built in, it needs no redistributable.
          - { name: windows, runner: windows-latest, file: pendulo.exe, flags: -Ctarget-feature=+crt-static }
    runs-on: ${{ matrix.runner }}
    env:
      FILE: ${{ matrix.file }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo build --release --locked --package pendulo
      - run: '"target/release/$FILE" compare pendulum'
      - uses: actions/upload-artifact@v7
        with:
          name: pendulo-${{ matrix.name }}
          path: target/release/${{ matrix.file }}

  # One machine builds the images, so that every archive has the same.
  archives:
    needs: program
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: actions/download-artifact@v8
        with:
          path: programs
          pattern: pendulo-*
      - run: |
          mkdir files
          for folder in programs/*; do
            cargo xtask archive "$folder"/pendulo* "files/$(basename "$folder").tar.gz"
          done
      # The other rigs need their own sensor's zero, so a ready image of one would not be safe.
      - name: Write the lab, and images that need no program
        run: |
          tar xf files/pendulo-linux.tar.gz
          cp pendulo-linux/lab.html files
          for image in pendulo-linux/images/*.{uf2,hex}; do
            ending=${image##*.}
            board=$(basename "$image" ".$ending")
            cp "$image" "files/$board-show.$ending"
            scenarios=(balls cloth wave)
            [[ $board != pico* ]] || scenarios+=(biped log)
            for scenario in "${scenarios[@]}"; do
              pendulo-linux/pendulo flash "$scenario" --board "$board" --out "files/$board-$scenario.$ending"
            done
          done
      - uses: actions/upload-artifact@v7
        with:
          name: release
          path: files/

  publish:
    if: github.ref_type == 'tag'
    needs: archives
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: release
          path: files
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft files/*
        env:
          GH_TOKEN: ${{ github.token }}
