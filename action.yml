name: fairjudge
description: Check that a repository's ML pipeline is as fair as it says, by the rules of the base branch.

inputs:
  config:
    description: The TOML file with [tool.fairjudge]. It is read from the base commit, as is every file that it names.
    default: pyproject.toml
  path:
    description: The folder to score, from the top of the repository.
    default: .
  base:
    description: The commit whose rules count, and that the checked-out one is compared with.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.sha }}
  upload-sarif:
    description: Whether to show the flags in code scanning, which needs the permission security-events, write.
    default: "true"

outputs:
  results:
    description: The folder with summary.md, flags.sarif, and the results folders head and base.
    value: ${{ steps.gate.outputs.results }}

# No step runs in the workspace, and Python is isolated (-I): a module in the pull request cannot stand in for ours.
# Inputs reach the shell as variables, never as text of the script.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.11"
        update-environment: false

    - id: install
      name: Install fairjudge
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        venv=$(mktemp -d "$RUNNER_TEMP/fairjudge.XXXXXX")
        "$PYTHON" -I -m venv "$venv"
        "$venv/bin/python" -I -m pip install --quiet --constraint "$GITHUB_ACTION_PATH/constraints.txt" "$GITHUB_ACTION_PATH"
        echo "python=$venv/bin/python" >> "$GITHUB_OUTPUT"

    - id: gate
      name: Score and compare
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        BASE: ${{ inputs.base }}
        CONFIG: ${{ inputs.config }}
        AUDITED: ${{ inputs.path }}
        PULL_REQUEST: ${{ github.event.pull_request.head.sha }}
      run: |
        if [ -n "$PULL_REQUEST" ] && ! git -C "$GITHUB_WORKSPACE" merge-base --is-ancestor "$PULL_REQUEST" HEAD; then
          echo "error: the pull request is not checked out with its history (fetch-depth: 0)"
          exit 2
        fi
        unset PYTHONPATH PYTHONHOME
        out=$(mktemp -d "$RUNNER_TEMP/fairjudge-results.XXXXXX")
        echo "results=$out" >> "$GITHUB_OUTPUT"
        token=$("$PYTHON" -I -c 'import secrets; print(secrets.token_hex())')
        echo "::stop-commands::$token"
        status=0
        "$PYTHON" -I -m fairjudge gate --repository="$GITHUB_WORKSPACE" --base="$BASE" --config="$CONFIG" \
          --path="$AUDITED" --out="$out" 2>&1 || status=$?
        printf '\n::%s::\n' "$token"
        if [ -f "$out/summary.md" ]; then
          cat "$out/summary.md" >> "$GITHUB_STEP_SUMMARY"
          echo "sarif=$out/flags.sarif" >> "$GITHUB_OUTPUT"
        else
          echo "# The fairness gate could not run. The log says why." >> "$GITHUB_STEP_SUMMARY"
        fi
        exit "$status"

    - name: Upload SARIF
      if: ${{ !cancelled() && steps.gate.outputs.sarif && inputs.upload-sarif == 'true' }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.gate.outputs.sarif }}
        category: fairjudge/${{ inputs.path }}
