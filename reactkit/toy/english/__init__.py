"""All the English that the toy knows, as data."""
