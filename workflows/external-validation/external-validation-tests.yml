- doc: Select in one simulated cohort, and score on another in a different layout
  job:
    Discovery table: {class: File, path: test-data/cohort.tsv, filetype: tsv}
    Validation table: {class: File, path: test-data/new_profiles.tsv, filetype: tabular}
    Validation metadata: {class: File, path: test-data/new_metadata.tsv, filetype: tsv}
    Class column: study_condition
  outputs:
    Panel:
      asserts:
        - {that: has_text, text: marker_07}
    Predictions:
      asserts:
        - {that: has_n_lines, n: 41}
    Score:
      asserts:
        - {that: has_n_lines, n: 2}
        - {that: has_text_matching, expression: '\tpredict\tadaptive\t40\t.*\tTrue\t'}
