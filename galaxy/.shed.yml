name: hdselect
owner: hdselect
type: unrestricted
description: Hyperdimensional classification and feature selection for omics tables
long_description: |
  Finds a small panel of species, genes or CpG sites that separates cases from controls, scores it
  on held-out samples and classifies new ones. The hdselect package comes with the tools, and its
  libraries from conda-forge.
categories:
  - Machine Learning
  - Metagenomics
  - Statistics
# Linked files are left out unless a pattern names them.
include:
  - "*.xml"
  - launch.sh
  - LICENSE
  - hdselect/**/*.py
  - test-data/**
