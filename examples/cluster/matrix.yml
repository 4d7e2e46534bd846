# Grades a class in four GitHub Actions jobs. Use a private repository, which holds the static
# binary `harness`, harness.toml, cases/ and submissions.zip.
name: grade
on: workflow_dispatch
permissions:
  contents: read
jobs:
  shard:
    strategy:
      matrix:
        shard: [1, 2, 3, 4]
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: ./harness grade submissions.zip --out part --shard ${{ matrix.shard }}/${{ strategy.job-total }}
      - uses: actions/upload-artifact@v7
        with:
          name: part-${{ matrix.shard }}
          path: part/report.json
  merge:
    needs: shard
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          pattern: part-*
          path: parts
      - run: ./harness report parts/*/report.json --out grades
      - uses: actions/upload-artifact@v7
        with:
          name: grades
          path: grades
