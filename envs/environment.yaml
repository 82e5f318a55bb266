# What the jobs need under --sdm conda. They import eosinfer from beside the Snakefile.
channels:
  - conda-forge
dependencies:
  - python=3.14
  - astropy-base=7.2
  - charset-normalizer=3
  - corner=2
  - emcee=3.1.6
  - h5py=3.16.0
  - matplotlib-base=3.11.2
  - numba=0.65.1
  - numpy=2.4
  - openpyxl=3.1
  - pandas=3.0.6
  - platformdirs=4
  - pydantic=2.13
  - pyyaml=6
  - scipy=1.18
  - seaborn-base=0.13.2
