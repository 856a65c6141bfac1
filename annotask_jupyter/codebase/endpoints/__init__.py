"""The catalog of the requests that the running app was seen to make."""
