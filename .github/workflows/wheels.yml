# Publishing a release on GitHub, with a tag such as v1.2.3, uploads it to PyPI. PyPI must trust
# this workflow and the environment `pypi`. A run by hand builds and tests, and uploads nothing.
name: wheels

on:
  release:
    types: [published]
  workflow_dispatch:

permissions: {}

jobs:
  sdist:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: pipx run build --sdist
      - run: pipx run twine check --strict dist/*
      - name: The tag names the package's version
        if: github.event_name == 'release'
        run: |
          if [ ! -f "dist/morfcore-${GITHUB_REF_NAME#v}.tar.gz" ]; then
            echo "::error::the tag is $GITHUB_REF_NAME, but the package is $(ls dist)"
            exit 1
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: sdist
          path: dist/*.tar.gz
          if-no-files-found: error

  wheels:
    needs: sdist
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: sdist
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: python -m pip install "cibuildwheel~=4.4"
      # From the sdist, so that a file missing from it fails here and not at a user's.
      - run: python -m cibuildwheel --output-dir wheelhouse ./*.tar.gz
        shell: bash
      - uses: actions/upload-artifact@v7
        with:
          name: wheels-${{ matrix.os }}
          path: wheelhouse/*.whl
          if-no-files-found: error

  publish:
    if: github.event_name == 'release'
    needs: [sdist, wheels]
    runs-on: ubuntu-latest
    environment: pypi
    permissions:
      id-token: write  # for trusted publishing; this job runs none of the package's code
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - uses: pypa/gh-action-pypi-publish@release/v1
