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
          - { os: macos-latest, target: aarch64-apple-darwin, flags: "" }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v4
      - run: cargo build --locked --release --target "$TARGET"
      - name: Try the binary, and pack it
        run: |
          mkdir dist
          cp "target/$TARGET/release/harness" README.md LICENSE dist
          dist/harness -q cases/new-game-2 examples/new-game-2/right.py --time-scale 4
          dist/harness man > dist/harness.1
          for shell in bash zsh fish; do dist/harness completions "$shell" > "dist/harness.$shell"; done
          tar -czf "harness-$TARGET.tar.gz" -C dist .
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: harness-*.tar.gz
  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum harness-*.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes harness-*.tar.gz SHA256SUMS
