"""Works out how keys are written, with no judgement of them. `Layout` is the result."""
