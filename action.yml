name: ctxlint
description: Annotate problems in agent instructions and prompts, and report the change in launch cost.
branding:
  icon: check-circle
  color: orange

inputs:
  path:
    description: The folder to check.
    default: .
  args:
    description: Further options for `ctxlint check`, such as `--fail-on warning`.
    default: ""
  base:
    description: The commit to compare the launch cost with. Empty gives the whole bill.
    default: ${{ github.event.pull_request.base.sha }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false

    - id: install
      name: Install ctxlint
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/ctxlint"
        bin="$RUNNER_TEMP/ctxlint/bin"
        [ "$RUNNER_OS" != Windows ] || bin="$RUNNER_TEMP/ctxlint/Scripts"
        "$bin/pip" install --quiet "$GITHUB_ACTION_PATH"
        echo "ctxlint=$bin/ctxlint" >> "$GITHUB_OUTPUT"

    - name: Check
      shell: bash
      working-directory: ${{ inputs.path }}
      env:
        CTXLINT: ${{ steps.install.outputs.ctxlint }}
        OPTIONS: ${{ inputs.args }}
      run: |
        read -ra args <<< "${OPTIONS//$'\n'/ }"
        "$CTXLINT" check --format github "${args[@]}" .

    - name: Summarise the launch cost
      if: ${{ !cancelled() && steps.install.outcome == 'success' }}
      shell: bash
      working-directory: ${{ inputs.path }}
      env:
        CTXLINT: ${{ steps.install.outputs.ctxlint }}
        BASE: ${{ inputs.base }}
      run: |
        commit() { git rev-parse --quiet --verify --end-of-options "$1^{commit}"; }
        # A base that the checkout lacks goes into a repository of its own, and is lent from there.
        fetch() (
          url=$(git remote get-url origin) || exit
          count=${GIT_CONFIG_COUNT:-0}
          while IFS= read -rd '' entry; do
            export "GIT_CONFIG_KEY_$count=${entry%%$'\n'*}" "GIT_CONFIG_VALUE_$count=${entry#*$'\n'}"
            export GIT_CONFIG_COUNT=$((++count))
          done < <(git config -z --local --includes --get-regexp '^(http|credential|url)\.|^core\.sshcommand')
          git init --quiet --bare "$1"
          git --git-dir="$1" fetch --quiet --no-tags --depth=1 --end-of-options "$url" "${BASE#origin/}" &&
            GIT_DIR=$1 commit FETCH_HEAD
        )
        if [ -n "$BASE" ]; then
          if found=$(commit "$BASE" || commit "origin/$BASE"); then
            BASE=$found
          else
            spare=$(mktemp -d)
            trap 'rm -rf "$spare"' EXIT
            if BASE=$(fetch "$spare"); then
              export GIT_ALTERNATE_OBJECT_DIRECTORIES=$(git -C "$spare" rev-parse --absolute-git-dir)/objects
            else
              echo "::warning::ctxlint could not fetch the base commit; check out with fetch-depth: 0."
              BASE=
            fi
          fi
        fi
        "$CTXLINT" audit --format markdown ${BASE:+--base "$BASE"} >> "$GITHUB_STEP_SUMMARY"
