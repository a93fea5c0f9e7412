name: Get keda-compat
description: Puts the binary that this run's first job built at bin/keda-compat.
runs:
  using: composite
  steps:
    - uses: actions/download-artifact@v8.0.1
      with:
        name: binary
        path: bin
    # An artifact does not keep file modes.
    - run: chmod +x bin/keda-compat
      shell: bash
