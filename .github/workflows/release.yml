name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-15, target: aarch64-apple-darwin }
          # Linked statically, so that players need no Visual C++ runtime.
          - { runner: windows-2025, target: x86_64-pc-windows-msvc, flags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v5
      - name: Build
        run: |
          rustup toolchain install
          rustup target add "$TARGET"
          cargo build --locked --profile dist --target "$TARGET"
      - name: Check the binary, and pack it
        run: |
          name="bjverify-$GITHUB_REF_NAME-$TARGET"
          program=bjverify
          if [ "$RUNNER_OS" = Windows ]; then program=bjverify.exe; fi
          mkdir "$name" archives
          cp -R "target/$TARGET/dist/$program" README.md LICENSE docs "$name"
          "$name/$program" vectors
          "$name/$program" man > "$name/bjverify.1"
          if [ "$RUNNER_OS" = Windows ]; then 7z a "archives/$name.zip" "$name"; else tar -czf "archives/$name.tar.gz" "$name"; fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: archives/*

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum bjverify-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes bjverify-* SHA256SUMS
