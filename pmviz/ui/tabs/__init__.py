"""One view for each kind of scene, in a module or package named after the kind."""
