# A tag vVERSION publishes the tarballs, and commits their checksums for the action.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  draft:
    runs-on: ubuntu-24.04
    steps:
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag --generate-notes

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
      - run: scripts/release.sh
      - name: Upload it, if its version is the tag's
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release upload "$GITHUB_REF_NAME" "dist/benchpair-${GITHUB_REF_NAME#v}"-linux-*

  publish:
    needs: build
    runs-on: ubuntu-24.04
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.event.repository.default_branch }}
      - run: gh release download "$GITHUB_REF_NAME" --pattern '*.sha256' --dir dist
      - run: gh release edit "$GITHUB_REF_NAME" --draft=false
      - name: Commit the checksums
        run: |
          sed -i '/^#/!d' packaging/release.sha256
          cat dist/*.sha256 >>packaging/release.sha256
          git -c user.name=benchpair -c user.email=benchpair@example.com commit --all --message "Let the action install $GITHUB_REF_NAME"
          git push
