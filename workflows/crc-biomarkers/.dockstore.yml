version: 1.2
workflows:
  - name: main
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /crc-biomarkers.ga
    testParameterFiles:
      - /crc-biomarkers-tests.yml
    authors:
      - name: The hdselect developers
