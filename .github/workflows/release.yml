# Run by hand on the default branch. It releases the version in CMakeLists.txt, and tags the commit that
# adds the tarballs' checksums, so the action at a tag installs that very release.
name: Release

on: workflow_dispatch

permissions:
  contents: write

env:
  GH_REPO: ${{ github.repository }}

jobs:
  draft:
    runs-on: ubuntu-24.04
    outputs:
      tag: ${{ steps.draft.outputs.tag }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
      - id: draft
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          tag=v$(scripts/version.sh)
          if git ls-remote --exit-code --tags origin "$tag"; then
            echo "$tag has been released; raise the version in CMakeLists.txt." >&2
            exit 1
          fi
          gh release create "$tag" --draft --generate-notes
          echo "tag=$tag" >>"$GITHUB_OUTPUT"

  build:
    needs: draft
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Take the latest libraries, as only their sources are to be had
        run: |
          sudo apt-get --quiet update
          sudo apt-get --quiet --yes upgrade
      - run: scripts/release.sh
      - env:
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ needs.draft.outputs.tag }}
        run: gh release upload "$TAG" dist/*

  publish:
    needs: [draft, build]
    runs-on: ubuntu-24.04
    env:
      GH_TOKEN: ${{ github.token }}
      TAG: ${{ needs.draft.outputs.tag }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
      - run: gh release download "$TAG" --pattern '*.sha256' --dir dist
      - name: Commit the checksums and tag that, unless the branch has moved on
        run: |
          sed -i '/^#/!d' packaging/release.sha256
          cat dist/*.sha256 >>packaging/release.sha256
          git -c user.name=benchpair -c user.email=benchpair@example.com commit --all --message "Release $TAG"
          git push --atomic origin "HEAD:$GITHUB_REF" "HEAD:refs/tags/$TAG"
      - run: gh release edit "$TAG" --draft=false --verify-tag
