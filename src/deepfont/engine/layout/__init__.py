"""The order of a page's lines, and making lines of a caller's boxes."""
