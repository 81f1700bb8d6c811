"""Generated programs of several calls: what they are, and how they are made, judged and shrunk."""
