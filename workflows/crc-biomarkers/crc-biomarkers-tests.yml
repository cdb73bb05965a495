- doc: Simulated profiles and metadata, with the paper's defaults
  job:
    Profiles: {class: File, path: test-data/profiles.tsv, filetype: tabular}
    Metadata: {class: File, path: test-data/metadata.tsv, filetype: tsv}
  outputs:
    Panel:
      asserts:
        - {that: has_text, text: marker_07}
        - {that: has_text, text: marker_48}
    Panel statistics:
      asserts:
        - {that: has_text_matching, expression: 'marker_48\t-4\.2\d*\t.*\tTrue\t'}
    Published panels:
      element_tests:
        all.presence:
          asserts:
            - {that: has_text, text: Simulated_marker}
    Published statistics:
      element_tests:
        male.presence:
          asserts:
            - {that: has_text, text: Simulated_marker}
    Comparison:
      asserts:
        - {that: has_n_lines, n: 8}
    Summary:
      asserts:
        - {that: has_n_lines, n: 12}
        - {that: has_text, text: published, n: 10}
        - {that: has_text_matching, expression: '\nsenior\.presence\tselect\tpublished\t'}

- doc: One plain table with other classes, and no metadata
  job:
    Profiles: {class: File, path: test-data/new_cohort.csv, filetype: csv}
    Classes: ""
    Case class: Crohn's disease
    Table for the comparison: all.abundance
  outputs:
    Panel statistics:
      asserts:
        - {that: has_text, text: "prevalence_Crohn's disease"}
    Summary:
      asserts:
        - {that: has_n_lines, n: 4}
        - {that: has_text, text: "Crohn's disease: 20", n: 3}
