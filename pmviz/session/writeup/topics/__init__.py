"""One optional module a kind of scene, whose `WRITER` is a subclass of `writer.Writer`."""
