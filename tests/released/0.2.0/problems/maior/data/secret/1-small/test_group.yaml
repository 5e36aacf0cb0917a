max_score: 30
input_validator_args:
- max_n=10
- min_value=0
