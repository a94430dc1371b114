"""The spaCy components: Docs to arrays and back."""
