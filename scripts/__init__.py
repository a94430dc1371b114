"""Steps of the project workflows."""
