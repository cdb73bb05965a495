# Build with: rattler-build build --recipe conda/recipe.yaml --channel conda-forge --output-dir dist
context:
  version: 0.1.0

package:
  name: hdselect
  version: ${{ version }}

source:
  path: ..

build:
  number: 0
  noarch: python
  script: python -m pip install . --no-deps --no-build-isolation
  python:
    entry_points:
      - hdselect = hdselect.__main__:run

requirements:
  host:
    - python 3.11.*
    - pip
    - setuptools >=77
  run:
    - python >=3.11
    - biom-format >=2.1.16
    - click >=8.2
    - joblib >=1.4
    - matplotlib-base >=3.9
    - numba >=0.61
    - numpy >=2.0
    - pandas >=2.2
    - polars >=1.44
    - py-xgboost >=2.1
    - python-calamine >=0.3
    - scikit-learn >=1.6
    - scipy >=1.13
    - threadpoolctl >=3.5
    - tqdm >=4.66

tests:
  - files:
      source:
        - test-data/cohort.tsv
    script:
      - hdselect select test-data/cohort.tsv --repeats 1 --output results
      - grep Simulated_marker results/selected.tsv

about:
  summary: Hyperdimensional classification and feature selection for omics tables
  license: MIT
  license_file: LICENSE
