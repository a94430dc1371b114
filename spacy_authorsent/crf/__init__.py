"""A linear-chain CRF on arrays, and the hashed features and LSTM that feed it."""
