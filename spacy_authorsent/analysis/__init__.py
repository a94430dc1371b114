"""Running a trained pipeline over rows, and scoring it."""
