name: Install gridplay
description: Python and gridplay, with a torch that has no CUDA.

inputs:
  python:
    description: Python's version.
    required: true
  extra:
    description: One of the optional groups in pyproject.toml.
    required: true

runs:
  using: composite
  steps:
    - uses: actions/setup-python@v6
      with:
        python-version: ${{ inputs.python }}
    - if: runner.os == 'Linux'
      shell: bash
      run: pip install "torch>=2.9" "torch<2.14; python_version < '3.15'" --index-url https://download.pytorch.org/whl/cpu
    - shell: bash
      run: pip install -e ".[${{ inputs.extra }}]"
