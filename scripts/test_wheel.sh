#!/usr/bin/env bash
# Builds a wheel from the git URL of the last commit, installs it in a fresh environment, and runs the Python tests
# from outside the checkout, with conda-forge's newest pandas and with pyarrow and mlxtend. Arguments go to pytest.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

checkout=$PWD
install_packages "${build_packages[@]}" ccache git
build release
use_local_mpi

base=${XDG_CACHE_HOME:-$HOME/.cache}/ruleveil/python
conda=(--yes --quiet --prefix "$base" --channel conda-forge)
if [[ ! -d $base/lib/python3.13/site-packages/mpi4py ]]; then
  rm -rf "$base"
  micromamba create "${conda[@]}" python=3.13 pip scikit-build-core pybind11 pytest pandas pyarrow openpyxl scipy mlxtend
  # This build is for Open MPI. Without conda-forge's own, it takes the system's, as ruleveil does.
  micromamba install "${conda[@]}" --no-deps mpi4py=4.1.2=py313h276263e_100
fi

scratch=$(mktemp --directory)
trap 'cd /; rm -rf "$scratch"' EXIT
cd "$scratch"
"$base/bin/python" -m venv --system-site-packages --without-pip environment
python=$scratch/environment/bin/python
# pip clones into TMPDIR. With the same compiler, ccache has the objects from the checkout's build.
use_fast_tools "$scratch"
TMPDIR=$scratch CXX=${CXX:-c++} CMAKE_BUILD_PARALLEL_LEVEL=${JOBS:-$(nproc)} \
  "$python" -m pip wheel --quiet --no-build-isolation --no-deps --no-cache-dir "git+file://$checkout"
"$python" -m pip install --quiet --no-index ruleveil-*.whl

"$python" "$checkout/examples/python/order_lines.py" "$checkout/inputs/order-lines.csv" | grep -x 'Sound: True'
export OMPI_MCA_mpi_yield_when_idle=1 OMP_WAIT_POLICY=passive PYTHONDONTWRITEBYTECODE=1
RULEVEIL=$checkout/build/release/ruleveil "$python" -m pytest -q "$checkout/tests/python" "$@"
