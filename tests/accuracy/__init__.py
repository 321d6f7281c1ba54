"""The scripts that fit the model. docs/accuracy.md says how to run them."""
