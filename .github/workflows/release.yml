name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: The tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(jq --raw-output .version package.json)"
      - run: npm install --global "deno@$(jq --raw-output .dependencies.deno package.json)"
      - run: deno install --frozen
      - run: deno task test
      - run: deno task test:slow
      - run: deno task release
      - run: deno task release --compile
      - uses: actions/upload-artifact@v4
        with:
          name: archives
          path: dist/out/release/
          compression-level: 0
          if-no-files-found: error

  smoke:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        kind: ["", "-compiled"]
        system:
          - { platform: linux-x64, runner: ubuntu-24.04 }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: windows-x64, runner: windows-2025 }
          - { platform: windows-arm64, runner: windows-11-arm }
    runs-on: ${{ matrix.system.runner }}
    env:
      SUFFIX: ${{ matrix.system.platform }}${{ matrix.kind }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          name: archives
      - name: Unpack the archive and run it
        run: |
          name="acdsl-${GITHUB_REF_NAME#v}-$SUFFIX"
          if [ -f "$name.zip" ]; then unzip -q "$name.zip"; else tar -xzf "$name.tar.gz"; fi
          sh dist/smoke.sh "$name/bin/acdsl"
          if [ -f "$name/libexec/deno.exe" ]; then sh dist/smoke.sh "$name/bin/acdsl.cmd"; fi

  draft:
    needs: smoke
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: archives
      - run: sha256sum --check SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
