# The same workbench without make. The dependencies are declared in pyproject.toml.
name: stylo-lab
channels:
  - conda-forge
dependencies:
  - python>=3.11,<3.14
  - pip
  - pip:
      - kmedoids
      - --editable .
