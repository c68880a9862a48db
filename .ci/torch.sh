# shellcheck shell=bash
# Sourced after tools.sh: sets `torch_python` to a Python that has what the training needs.
torch_version=2.13.0
torch_home="$cache/torch-$torch_version"
torch_python="$torch_home/bin/python"

if ! "$torch_python" -c 'import matplotlib, pyarrow, safetensors, torch' 2>/dev/null; then
    rm -rf "$torch_home"
    # PyPI's torch for Linux brings gigabytes of libraries for GPUs, and conda-forge's does not.
    if command -v micromamba >/dev/null; then
        micromamba create --yes --quiet --prefix "$torch_home" --channel conda-forge python=3.12 \
            "pytorch-cpu=$torch_version" numpy=2.5 matplotlib-base=3.11 pyarrow safetensors=0.8
    else
        python3 -m venv "$torch_home"
        "$torch_home/bin/pip" install --quiet "torch==$torch_version" ./training
    fi
fi
