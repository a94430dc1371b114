"""Rating reviews: JAST, an ordinal head over it, and the tables that explain both."""
