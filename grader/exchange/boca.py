"""A problem as a BOCA package.

BOCA has no place for much of a problem, so description/grader.yaml keeps it for `grader import`:

    format: 1
    titles: {en: Sum, pt-BR: Soma}
    uuid: ...
    type: scoring                   # or pass-fail
    limits: {time_limit: 0.1, memory: 256, output: 8}     # as in problem.yaml: s, MiB, MiB
    allowances: {python: {time_factor: 1, extra_time_s: 0.9, extra_memory_mib: 0}}
    output_validator_args: [case_sensitive]               # those of most tests
    groups:                         # each folder under data/, and its whole test_group.yaml
      sample: {output_validator_args: [case_sensitive]}   # may be {}: then it needs no file
      secret: {max_score: 100, score_aggregation: sum}
      secret/1-small: {max_score: 100, score_aggregation: pass-fail, require_pass: [sample], ...}
    tests:                          # a name in input/ and output/, and its name under data/
      "01": sample/1
      "02": secret/1-small/01-one
    test_settings:                  # NAME.yaml, for each test that differs from its group
      secret/1-small/01-one: {output_validator_args: []}

Every key is always there. `groups` and `test_settings` hold all the arguments, so whoever writes
them out can ignore the top `output_validator_args`. A custom validator's files are under
description/output_validator/, to be copied as they are to output_validator/.
"""
