name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu, flags: -C target-feature=+crt-static }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, flags: -C target-feature=+crt-static }
          - { os: macos-latest, target: aarch64-apple-darwin, flags: "" }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, flags: -C target-feature=+crt-static }
    defaults:
      run:
        shell: bash
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v7
      - run: cargo build --locked --release --target "$TARGET"
      - name: Try the binary, and pack it
        run: |
          mkdir dist
          if [ "$RUNNER_OS" = Windows ]; then ending=.exe; else ending=; fi
          cp "target/$TARGET/release/harness$ending" README.md LICENSE dist
          dist/harness -q cases/new-game-2 examples/new-game-2/right.py --time-scale 4
          dist/harness man > dist/harness.1
          for shell in bash zsh fish powershell; do dist/harness completions "$shell" > "dist/harness.$shell"; done
          if [ "$RUNNER_OS" = Windows ]; then
            (cd dist && 7z a "../harness-$TARGET.zip" .)
          else
            tar -czf "harness-$TARGET.tar.gz" -C dist .
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: harness-*
  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum harness-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes harness-* SHA256SUMS
