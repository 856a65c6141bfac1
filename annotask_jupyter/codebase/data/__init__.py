"""Where the data on a page comes from: hooks, stores, requests, queries and loaders."""
