# For macOS and Windows, where PyPI has no pynini wheel:
#     conda env create -f environment.yml && conda activate phonolearn
name: phonolearn
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - pynini>=2.1.6
  - pip
  - pip:
      - "-e ."
