name: benchpair
description: Installs bench-run, bench-analyze and bench-publish, puts them on the PATH, and can run either half.

inputs:
  run:
    description: "`benchmark` runs bench-run and `publish` runs bench-publish. Empty only sets them up."
    default: ""
  arguments:
    description: The arguments for that program, one on each line.
    default: ""
  token:
    description: For `publish`. No other step gets it.
    default: ${{ github.token }}
  cache:
    description: Where there is no release, keep the build in the Actions cache. `publish` never uses the cache.
    default: "true"

runs:
  using: composite
  steps:
    - name: Install the release
      id: release
      shell: bash
      env:
        REPOSITORY: ${{ github.server_url }}/${{ github.action_repository || github.repository }}
      run: |
        status=0
        "$GITHUB_ACTION_PATH/scripts/install-release.sh" "$REPOSITORY" "$RUNNER_TEMP/benchpair-build" || status=$?
        [ "$status" = 2 ] || exit "$status"
        echo "There is no release for this commit and processor, so it is built from source."
        echo "absent=true" >>"$GITHUB_OUTPUT"
    - name: Install the libraries
      id: source
      if: steps.release.outputs.absent == 'true'
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        scripts/setup.sh build
        key=$({
          find CMakeLists.txt analyzer cmake common publisher runner schemas -type f -print0 | sort -z | xargs -0 sha256sum
          cat /etc/os-release
          uname -m
        } | sha256sum | cut -c1-32)
        echo "key=benchpair-$key" >>"$GITHUB_OUTPUT"
    - name: Restore the tools
      id: cache
      if: steps.release.outputs.absent == 'true' && inputs.cache == 'true' && inputs.run != 'publish'
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ runner.temp }}/benchpair-build/bin
        key: ${{ steps.source.outputs.key }}
    - name: Build the tools
      if: steps.release.outputs.absent == 'true' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: BUILD_DIR="$RUNNER_TEMP/benchpair-build" TARGETS="bench-run bench-analyze bench-publish" "$GITHUB_ACTION_PATH/scripts/build.sh"
    - name: Save the tools
      if: steps.release.outputs.absent == 'true' && inputs.cache == 'true' && inputs.run != 'publish' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ runner.temp }}/benchpair-build/bin
        key: ${{ steps.source.outputs.key }}
    - name: Run
      shell: bash
      env:
        HALF: ${{ inputs.run }}
        ARGUMENTS: ${{ inputs.arguments }}
        GITHUB_TOKEN: ${{ inputs.run == 'publish' && inputs.token || '' }}
      run: |
        tools=$RUNNER_TEMP/benchpair-build/bin
        echo "$tools" >>"$GITHUB_PATH"
        mapfile -t arguments < <(grep . <<<"$ARGUMENTS")
        case $HALF in
          "") ;;
          benchmark) "$tools/bench-run" "${arguments[@]}" ;;
          publish) "$tools/bench-publish" "${arguments[@]}" ;;
          *) echo "The input run must be benchmark, publish or empty." >&2 && exit 64 ;;
        esac
