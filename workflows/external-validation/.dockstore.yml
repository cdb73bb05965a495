version: 1.2
workflows:
  - name: main
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /external-validation.ga
    testParameterFiles:
      - /external-validation-tests.yml
    authors:
      - name: The hdselect developers
