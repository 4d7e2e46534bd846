name: harness
description: Judge a repository's solvers on its test cases, with annotations, a job summary and JUnit XML
inputs:
  args:
    description: Options and paths for harness, split as a shell would split them
    default: ""
  junit:
    description: Where to write the JUnit XML report
    default: harness.xml
  working-directory:
    description: The folder that holds harness.toml or cases/
    default: .
runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        echo "hash=$(find Cargo.* askama.toml harness.toml src cases -type f | sort | xargs cat | git hash-object --stdin)" >> "$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/harness
        key: harness-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/harness"
    # Saved now, since actions/cache saves only after a job that passes.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/harness
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGS: ${{ inputs.args }}
        JUNIT: ${{ inputs.junit }}
      # xargs splits the words without running them, but would turn every failure into exit 123.
      run: |
        echo "$RUNNER_TEMP/harness/bin" >> "$GITHUB_PATH"
        split=$(printf '%s' "$ARGS" | xargs -n 1 printf '%s\n')
        words=()
        while IFS= read -r word; do [ -z "$word" ] || words+=("$word"); done <<< "$split"
        "$RUNNER_TEMP/harness/bin/harness" "${words[@]}" --junit "$JUNIT"
