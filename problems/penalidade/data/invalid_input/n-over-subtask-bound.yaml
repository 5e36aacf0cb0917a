input_validator_args: [max_n=10]
