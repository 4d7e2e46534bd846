# Judges every case on each push. Set `solver` in harness.toml first.
name: harness
on: [push, pull_request]
permissions:
  contents: read
jobs:
  judge:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - id: cache
        uses: actions/cache/restore@v4
        with:
          path: ~/.cargo/bin/harness
          key: harness-${{ runner.os }}-${{ vars.HARNESS_GIT_URL }}
      - name: Install harness from the repository variable HARNESS_GIT_URL
        env:
          URL: ${{ vars.HARNESS_GIT_URL }}
        run: command -v harness || cargo install --locked --git "${URL:?set the variable to the git URL of harness}" case-harness
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v4
        with:
          path: ~/.cargo/bin/harness
          key: ${{ steps.cache.outputs.cache-primary-key }}
      - run: harness --time-scale 2 --junit harness.xml
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: harness
          path: harness.xml
