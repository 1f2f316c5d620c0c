"""One module a dimension. Each opens with the paragraph that specifies it."""
