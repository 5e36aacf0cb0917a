input_validator_args: [max_colour=2]
